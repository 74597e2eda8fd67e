//! A known extension settles a source's format.

use casewise::{Error, Spec};

const MODEL: &str = "Size: 1, 10\nColour: red, blue\n";
const JSON: &str = r#"{"name": "Box", "columns": [{"name": "size", "values": [1, 10]}]}"#;

fn read(name: &str, text: &str) -> Result<Spec, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    Spec::from_path(path)
}

#[test]
fn a_json_or_yaml_file_is_never_a_pict_model() {
    for name in ["box.yaml", "box.yml", "BOX.YAML", "box.json", "box.jsonc"] {
        assert!(read(name, MODEL).is_err(), "{name}");
    }
    let error = read("box.json", MODEL).unwrap_err();
    assert!(error.diagnostics()[0].hint().contains(".pict"), "{error}");
}

#[test]
fn a_pict_file_is_a_model_whatever_it_looks_like() {
    for model in ["type: string\nformat: date\n", "- size: small\n- colour: red\n"] {
        let spec = read("box.pict", model).unwrap();
        assert!(spec.to_json().unwrap().contains(r#""negatives": "pairwise""#), "{model}");
    }
}

#[test]
fn with_any_other_name_the_content_decides() {
    for name in ["box.txt", "box.model", "box"] {
        assert_eq!(read(name, MODEL).unwrap().name(), "box");
        assert_eq!(read(name, JSON).unwrap().name(), "Box");
    }
}

#[test]
#[cfg(feature = "schema")]
fn a_yaml_file_needs_no_nested_block_and_may_hold_json() {
    assert_eq!(read("box.yaml", JSON).unwrap().name(), "Box");
    assert_eq!(read("box.yaml", "title: Code\ntype: string\nunit: none\n").unwrap().name(), "Code");
    let flow = "{name: Box, columns: [{name: size, values: [1, 10]}]}";
    assert_eq!(read("box.yaml", flow).unwrap().name(), "Box");
}
