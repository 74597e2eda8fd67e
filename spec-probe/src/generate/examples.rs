//! Gives the tools' specs the user's real values.

use casewise::live::Examples;
use casewise::{Error, Spec};

/// Each example is `NAME=VALUE` for every tool, or `TOOL.NAME=VALUE` for one, where it takes the
/// place of the others of that name.
pub(super) fn give<'a>(
    examples: &[String],
    specs: Vec<(&'a str, Spec)>,
) -> Result<Vec<(&'a str, Spec)>, Error> {
    let is_shared = |example: &&String| specs.iter().all(|it| for_tool(example, it.0).is_none());
    let shared: Vec<&str> = examples.iter().filter(is_shared).map(String::as_str).collect();
    Spec::check_examples(&Examples::parse(&shared)?, specs.iter().map(|it| it.1.clone()))?;
    let mut given = Vec::new();
    for (tool, spec) in specs {
        let own: Vec<&str> = examples.iter().filter_map(|it| for_tool(it, tool)).collect();
        Spec::check_examples(&Examples::parse(&own)?, [spec.clone()])?;
        let kept = shared.iter().filter(|it| own.iter().all(|own| name(own) != name(it)));
        given.push((tool, spec.with_examples(&Examples::parse(own.iter().chain(kept))?)?));
    }
    Ok(given)
}

fn for_tool<'e>(example: &'e str, tool: &str) -> Option<&'e str> {
    example.strip_prefix(tool)?.strip_prefix('.')
}

fn name(example: &str) -> &str {
    example.split_once('=').map_or(example, |(name, _)| name)
}
