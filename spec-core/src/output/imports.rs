//! Warns of tests that will probably not find their subject.

use std::path::Path;

use crate::emit::Format;
use crate::error::Note;
use crate::model::{Name, Target, Targets};

/// What a JavaScript module's name may stand for, besides itself.
const EXTENSIONS: [&str; 6] = ["ts", "tsx", "mts", "js", "jsx", "mjs"];

/// `file` is where the tests go.
pub(super) fn doubt(targets: &Targets, format: Format, file: Option<&Path>) -> Option<Note> {
    let all = [
        (Format::Vitest, &targets.vitest),
        (Format::Jest, &targets.jest),
        (Format::Pytest, &targets.pytest),
        (Format::Rust, &targets.rust),
    ];
    let (_, own) = all.iter().find(|(each, _)| *each == format)?;
    let note = match own {
        Some(target) => doubt_module(target, format, file)?,
        None => {
            let (other, _) = all.iter().find(|(_, target)| target.is_some())?;
            Note::unplaced(
                format!("the spec has no target for {format}, so the tests guess what to import"),
                format!("ask for the format {other}, which has one, or add `targets.{format}`"),
            )
        }
    };
    Some(note.into_warning())
}

fn doubt_module(target: &Target, format: Format, file: Option<&Path>) -> Option<Note> {
    let Name { text, span } = target.callee().0?;
    let (rule, better) = match format {
        Format::Pytest => ("name the module, not its file", text.strip_suffix(".py")?.to_owned()),
        Format::Vitest | Format::Jest => {
            ("a path starts at the test file, with ./ or ../", javascript_module(text, file)?)
        }
        _ => return None,
    };
    let message = format!("the tests will probably not find the module `{text}`");
    Some(Note { span: *span, ..Note::unplaced(message, format!("{rule}: `{better}`")) })
}

/// The name that was probably meant, if it is another.
fn javascript_module(text: &str, file: Option<&Path>) -> Option<String> {
    let path = text.replace('\\', "/");
    let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
    let is_relative = path.starts_with("./") || path.starts_with("../");
    let better = if is_relative && exists(&folder.join(&path)) {
        path
    } else if path.contains('/') && Path::new(&path).is_relative() && exists(Path::new(&path)) {
        way_up(folder)? + path.trim_start_matches("./")
    } else {
        path
    };
    (better != text).then_some(better)
}

fn exists(module: &Path) -> bool {
    let has = |extension: &&str| {
        module.with_extension(extension).exists() || module.with_added_extension(extension).exists()
    };
    module.exists() || EXTENSIONS.iter().any(has)
}

/// From a folder inside the working folder, back to that.
fn way_up(folder: &Path) -> Option<String> {
    let [here, there] = [Path::new("."), &Path::new(".").join(folder)].map(super::resolve);
    Some(match there.ok()?.strip_prefix(here.ok()?).ok()?.components().count() {
        0 => "./".to_owned(),
        depth => "../".repeat(depth),
    })
}
