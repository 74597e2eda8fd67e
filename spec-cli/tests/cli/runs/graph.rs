//! What the memory server's `read_graph` gives.

use std::collections::BTreeMap;

use serde_json::Value;

/// Lines that Casewise must leave as they are, each in a way that a rewrite would change.
pub const FOREIGN: &str = concat!(
    r#"{ "name": "Z\u00fcrich", "type": "entity", "entityType": "City", "observations": [], "n": 1.50 }"#,
    "\r\n",
    r#"{"type":"entity","name":"old.py::test","entityType":"TestCase","observations":["outcome: failed"]}"#,
    "\n",
    r#"{"type":"comment","text":"half a pair: \ud83d"}"#,
    "\n",
    r#"{"type":"relation","from":"Zürich","to":"Env_Current","relationType":"watches","x":[]}"#,
);

#[track_caller]
pub fn assert_has_foreign_lines(file: &str) {
    for line in FOREIGN.split('\n') {
        assert_eq!(file.split('\n').filter(|found| *found == line).count(), 1, "{line}");
    }
}

#[derive(Debug)]
pub struct Graph(pub Value);

impl Graph {
    /// The observations of each entity. No two may share a name.
    #[track_caller]
    pub fn entities(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut entities = BTreeMap::new();
        for entity in self.0["entities"].as_array().unwrap() {
            let texts = entity["observations"].as_array().unwrap();
            let texts = texts.iter().map(|text| text.as_str().unwrap()).collect();
            let name = entity["name"].as_str().unwrap();
            assert!(entities.insert(name, texts).is_none(), "{name} is there twice");
        }
        entities
    }

    /// The names that the run contains, in order.
    pub fn tests(&self) -> Vec<&str> {
        let relations = self.0["relations"].as_array().unwrap().iter();
        let contains = relations.filter(|relation| relation["relationType"] == "contains_test");
        contains.map(|relation| relation["to"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn observed(&self, name: &str, key: &str) -> Option<&str> {
        let entities = self.entities();
        let texts = entities.get(name).unwrap_or_else(|| panic!("no {name} in {entities:?}"));
        texts.iter().find_map(|text| text.strip_prefix(key)?.strip_prefix(": "))
    }

    /// The run's observations without its time.
    pub fn summary(&self) -> String {
        let mut texts = self.entities()["TestRun_Latest"].clone();
        texts.retain(|text| !text.starts_with("end_time"));
        texts.join(", ")
    }
}
