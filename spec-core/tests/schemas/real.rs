//! The schemas of real configuration files.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use casewise::{Effort, Options, Spec};
use jsonschema::{Retrieve, Uri};
use serde_json::Value;

use crate::cases;
use crate::shared_data::shared;

/// Gives the validator the file in this folder that is named as a URI ends.
struct Beside(PathBuf);

impl Retrieve for Beside {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let name = uri.as_str().rsplit('/').next().unwrap_or_default();
        Ok(serde_json::from_slice(&fs::read(self.0.join(name))?)?)
    }
}

fn assert_is_served(path: &Path) {
    let schema: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let beside = Beside(path.parent().unwrap().to_owned());
    let options = jsonschema::options().should_validate_formats(true).with_retriever(beside);
    let validator = options.build(&schema).unwrap();
    let suite = Spec::from_path(path).unwrap().generate(&Options::default().effort(Effort::Fast));
    let cases = cases(&suite.unwrap());
    // Prettier's configuration may be a string, so it is the one column `value`.
    let is_lone = path.ends_with("prettierrc.json");
    for (inputs, is_valid) in &cases {
        let instance = if is_lone { &inputs["value"] } else { inputs };
        assert_eq!(validator.is_valid(instance), *is_valid, "{instance} in {}", path.display());
    }
    assert!([true, false].iter().all(|label| cases.iter().any(|case| case.1 == *label)));
}

#[test]
fn real_schemas_get_right_labels() {
    let Some(folder) = shared("real-files/schemas") else { return };
    for name in ["ava", "compose-spec", "nodemon", "prettierrc"] {
        assert_is_served(&folder.join(format!("{name}.json")));
    }
}

#[test]
#[ignore = "takes minutes without optimisation"]
fn every_real_schema_gets_right_labels() {
    let Some(folder) = shared("real-files/schemas") else { return };
    fs::read_dir(folder).unwrap().for_each(|entry| assert_is_served(&entry.unwrap().path()));
}
