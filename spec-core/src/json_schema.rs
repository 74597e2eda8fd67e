//! The spec format, described for editors.

use crate::front::Spec;

impl Spec {
    /// The JSON Schema of the spec format, with a description for each key.
    ///
    /// It knows the shape of a spec. Only reading one finds mistakes such as `min` above `max`.
    pub fn json_schema() -> &'static str {
        include_str!("../spec.schema.json")
    }
}
