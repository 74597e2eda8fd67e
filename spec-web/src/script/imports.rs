//! Joins the imports of the Python modules that go into one file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub(super) struct Imports {
    /// The modules whose code is in the file itself, so that nothing is imported from them.
    joined: Vec<&'static str>,
    modules: BTreeSet<String>,
    names: BTreeMap<String, BTreeSet<String>>,
}

impl Imports {
    pub fn without(joined: &[&'static str]) -> Imports {
        Imports { joined: joined.to_vec(), modules: BTreeSet::new(), names: BTreeMap::new() }
    }

    /// Notes the imports at the top of a module, and returns its code. A one-line docstring
    /// becomes a heading.
    pub fn take_from(&mut self, module: &str) -> String {
        let mut lines = module.lines().peekable();
        let docstring = lines.next_if(|line| line.starts_with("\"\"\""));
        let is_head = |line: &&str| {
            line.is_empty() || line.starts_with("import ") || line.starts_with("from ")
        };
        while let Some(line) = lines.next_if(is_head) {
            if let Some(name) = line.strip_prefix("import ") {
                self.modules.insert(name.to_owned());
            } else if let Some((from, names)) = line.split_once(" import ") {
                let names = match names {
                    "(" => lines.by_ref().take_while(|&line| line != ")").collect(),
                    names => names.to_owned(),
                };
                let from = from.trim_start_matches("from ");
                if !self.joined.contains(&from) {
                    let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
                    self.names.entry(from.to_owned()).or_default().extend(names.map(String::from));
                }
            }
        }
        let heading = docstring.map(|text| format!("# ---- {}\n\n", text.trim_matches('"')));
        heading.unwrap_or_default() + lines.collect::<Vec<_>>().join("\n").trim_end()
    }
}

impl fmt::Display for Imports {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for module in &self.modules {
            writeln!(out, "import {module}")?;
        }
        for (module, names) in &self.names {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            writeln!(out, "from {module} import {}", names.join(", "))?;
        }
        Ok(())
    }
}
