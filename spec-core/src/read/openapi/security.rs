//! Reads where an operation's credentials go.

use super::routes::Route;
use crate::read::Node;
use crate::read::schema::Schemas;
use crate::value::Value;

/// The operation's alternatives. Each names its schemes, with the place of each one's secret.
pub(super) fn read(route: &Route, schemas: &mut Schemas) -> Option<Value> {
    let root = schemas.root();
    let declared = root.get("components").and_then(|it| it.get("securitySchemes"));
    let declared = declared.or(root.get("securityDefinitions"))?;
    let mut alternatives = Vec::new();
    for requirement in route.security.as_ref()?.items() {
        let places = requirement.entries().iter().map(|entry| {
            let scheme = schemas.follow(declared.get(&entry.key)?).ok()?;
            Some((entry.key.clone(), Value::text(place(&scheme)?)))
        });
        let places = places.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
        alternatives.extend(places.map(Value::Object));
    }
    (!alternatives.is_empty()).then_some(Value::Array(alternatives))
}

/// A parameter such as `query.api_key`, or the word before the secret in `Authorization`.
fn place(scheme: &Node) -> Option<String> {
    let text = |key| scheme.get(key).and_then(Node::as_str);
    match text("type")? {
        "apiKey" => Some(format!("{}.{}", text("in")?, text("name")?)),
        "basic" => Some("Basic".into()),
        "oauth2" | "openIdConnect" => Some("Bearer".into()),
        "http" => Some(match &*text("scheme")?.to_ascii_lowercase() {
            "basic" => "Basic".into(),
            "bearer" => "Bearer".into(),
            _ => text("scheme")?.into(),
        }),
        _ => None,
    }
}
