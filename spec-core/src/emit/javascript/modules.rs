//! Imports: how they are written, and whether they will find their module.

use std::path::Path;

use itertools::Itertools;

use super::literal::quote;
use crate::emit::code::Destination;
use crate::value::Value;

/// What a module's name may stand for, besides itself.
const EXTENSIONS: [&str; 6] = ["ts", "tsx", "mts", "js", "jsx", "mjs"];

/// In place of an export, for all of a module.
pub(super) const WHOLE: &str = "*";

/// An export of a module, and what the tests call it.
pub(super) struct Import {
    module: String,
    export: String,
    alias: &'static str,
}

impl Import {
    pub fn new(module: &str, export: &str, alias: &'static str) -> Import {
        Import { module: module.into(), export: export.into(), alias }
    }

    fn binding(&self, joint: &str) -> String {
        let Import { export, alias, .. } = self;
        if export == alias { export.clone() } else { format!("{export}{joint}{alias}") }
    }
}

/// A line for each module, by `require` or by `import`.
pub(super) fn write_imports(imports: &[Import], is_common_js: bool) -> String {
    let by_module = imports
        .iter()
        .chunk_by(|import| (&import.module, (import.export == WHOLE).then_some(import.alias)));
    let mut lines = by_module.into_iter().map(|((module, whole), imports)| {
        let module = quote(module);
        match whole {
            Some(alias) if is_common_js => {
                return format!("const {alias} = require({module}); // prettier-ignore");
            }
            Some(alias) => return format!("import * as {alias} from {module}; // prettier-ignore"),
            None => {}
        }
        if !is_common_js {
            let bindings = imports.map(|import| import.binding(" as ")).join(", ");
            return format!("import {{ {bindings} }} from {module}; // prettier-ignore");
        }
        let mut bindings = imports.map(|import| match &*import.export {
            // `module.exports = f` makes the module itself the default export.
            "default" => format!("{} = require({module})", import.binding(": ")),
            _ => import.binding(": "),
        });
        format!("const {{ {} }} = require({module}); // prettier-ignore", bindings.join(", "))
    });
    lines.join("\n")
}

/// Node's rule for a JavaScript file: its extension says, or else the nearest `package.json`.
pub(super) fn is_common_js(extension: &str, to: &Destination) -> bool {
    let folder = std::path::absolute(Path::new(".").join(to.folder())).unwrap_or_default();
    let read = |folder: &Path| std::fs::read_to_string(folder.join("package.json")).ok();
    let has_modules = || {
        let package = folder.ancestors().find_map(read).and_then(|text| text.parse::<Value>().ok());
        package.is_some_and(|it| it.get("type").and_then(Value::as_str) == Some("module"))
    };
    extension == "cjs" || (extension != "mjs" && !has_modules())
}

/// A hint with the name that was probably meant, if it is another.
pub(super) fn better_module(text: &str, to: &Destination) -> Option<String> {
    let path = text.replace('\\', "/");
    let is_relative = path.starts_with("./") || path.starts_with("../");
    let better = if is_relative && exists(&to.folder().join(&path)) {
        path
    } else if path.contains('/') && Path::new(&path).is_relative() && exists(Path::new(&path)) {
        let way_up = if to.depth? == 0 { "./".to_owned() } else { "../".repeat(to.depth?) };
        way_up + path.trim_start_matches("./")
    } else {
        path
    };
    (better != text).then(|| format!("a path starts at the test file, with ./ or ../: `{better}`"))
}

fn exists(module: &Path) -> bool {
    let has = |extension: &&str| {
        module.with_extension(extension).exists() || module.with_added_extension(extension).exists()
    };
    module.exists() || EXTENSIONS.iter().any(has)
}
