//! One full name for a test, from the parts that each runner writes.

/// The attributes of a `<testcase>` that name it.
#[derive(Debug, Default)]
pub(super) struct Parts {
    pub name: String,
    pub classname: String,
    pub file: Option<String>,
    pub is_pytest: bool,
}

impl Parts {
    /// For pytest this is its node id, so that an imported run reads like a recorded one.
    pub fn full_name(&self) -> String {
        let name = &self.name;
        match (self.classname.trim(), &self.file) {
            ("", _) if name.is_empty() => String::new(),
            // A module that could not be collected.
            ("", _) if self.is_pytest && !name.contains(['/', '[']) => self.pytest_prefix(name),
            (classname, _) if self.is_pytest && !classname.is_empty() => {
                format!("{}::{name}", self.pytest_prefix(classname))
            }
            // Jest repeats the name as the class.
            (classname, file) if classname.is_empty() || classname == name.trim() => {
                file.as_ref().map_or(name.trim().into(), |file| format!("{file}::{}", name.trim()))
            }
            (classname, _) => format!("{classname}::{name}"),
        }
    }

    /// pytest writes `a/b.py::C` as `a.b.C`. Only its older format says where the file ends.
    fn pytest_prefix(&self, dotted: &str) -> String {
        if let Some(file) = &self.file
            && let Some(module) = file.strip_suffix(".py")
            && let Some(classes) = dotted.strip_prefix(&module.replace(['/', '\\'], "."))
        {
            return format!("{}{}", file.replace('\\', "/"), classes.replace('.', "::"));
        }
        let parts: Vec<&str> = dotted.split('.').collect();
        let module = parts.iter().rposition(|part| !part.starts_with(char::is_uppercase));
        let (path, classes) = parts.split_at(module.unwrap_or(0) + 1);
        let classes: String = classes.iter().flat_map(|class| ["::", class]).collect();
        format!("{}.py{classes}", path.join("/"))
    }
}

#[cfg(test)]
mod tests {
    use super::Parts;

    #[test]
    fn each_runner_gets_a_name_that_says_things_once() {
        let cases = [
            (true, "t.test_a", "test_b[1.5]", None, "t/test_a.py::test_b[1.5]"),
            (true, "t.test_a.TestB.TestC", "test_d", None, "t/test_a.py::TestB::TestC::test_d"),
            (true, "v1.2.test_a.b", "test_c", Some("v1.2/test_a.py"), "v1.2/test_a.py::b::test_c"),
            (true, "", "t.test_broken", None, "t/test_broken.py"),
            (false, "src/a.test.ts", "Fee > b", None, "src/a.test.ts::Fee > b"),
            (false, " adds", " adds", None, "adds"),
            (false, "Fee b", "Fee b", Some("a.test.js"), "a.test.js::Fee b"),
            (false, "shop::fees", "valid::a", None, "shop::fees::valid::a"),
        ];
        for (is_pytest, classname, name, file, expected) in cases {
            let (classname, name, file) = (classname.into(), name.into(), file.map(Into::into));
            assert_eq!(Parts { name, classname, file, is_pytest }.full_name(), expected);
        }
    }
}
