//! The folders that tools may read and write in: the client's roots and those of `--root`, or else
//! the working folder.
#![expect(deprecated, reason = "the protocol is phasing roots out, but clients still send them")]

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::model::{
    InputRequest, InputRequiredResult, InputResponses, ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;

/// The name of the question, where it travels in a reply.
const QUESTION: &str = "roots";
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Roots {
    Known(Vec<PathBuf>),
    /// The client must get this reply, and call again with its answer.
    Ask(InputRequiredResult),
}

/// The client's roots, and then the `given` ones. With neither it is the working folder, or no
/// folder at all if that one is no project's.
///
/// Asks on every call, so that a change of roots holds at once.
pub async fn find(
    context: &RequestContext<RoleServer>,
    answers: Option<&InputResponses>,
    given: &[PathBuf],
) -> Result<Roots, String> {
    let mut folders = match ask_client(context, answers).await {
        Ok(Roots::Known(folders)) => folders,
        Err(_) if !given.is_empty() => Vec::new(),
        other => return other,
    };
    folders.extend_from_slice(given);
    if folders.is_empty() {
        folders.extend(env::current_dir().ok().filter(|folder| !is_too_wide(folder)));
    }
    Ok(Roots::Known(folders))
}

async fn ask_client(
    context: &RequestContext<RoleServer>,
    answers: Option<&InputResponses>,
) -> Result<Roots, String> {
    if context.client_capabilities().is_none_or(|client| client.roots.is_none()) {
        return Ok(Roots::Known(Vec::new()));
    }
    // From this version on, a server may send no requests of its own.
    let is_stateless = (context.protocol_version())
        .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
    let listed: ListRootsResult = match answers.and_then(|answers| answers.get(QUESTION)) {
        Some(answer) => serde_json::from_value(answer.clone()).map_err(unlisted)?,
        None if is_stateless => {
            let question = (QUESTION.to_owned(), InputRequest::ListRoots(Default::default()));
            return Ok(Roots::Ask(InputRequiredResult::from_input_requests([question].into())));
        }
        None => {
            let answer = tokio::time::timeout(PATIENCE, context.peer.list_roots()).await;
            answer.map_err(unlisted)?.map_err(unlisted)?
        }
    };
    let folders: Vec<_> = listed.roots.iter().filter_map(|root| local_path(&root.uri)).collect();
    if folders.is_empty() && !listed.roots.is_empty() {
        return Err(unlisted("none is a file: URI on this machine"));
    }
    Ok(Roots::Known(folders))
}

/// Whether this is where a desktop client starts its servers when nobody has chosen a folder: the
/// top of a file system, the home folder or one above it, or Windows' own folder.
fn is_too_wide(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return true };
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    let windows = env::var_os("SystemRoot").and_then(|root| Path::new(&root).canonicalize().ok());
    folder.parent().is_none()
        || home.is_some_and(|home| home.starts_with(&folder))
        || windows.is_some_and(|windows| folder.starts_with(windows))
}

fn unlisted(why: impl std::fmt::Display) -> String {
    format!("cannot use the client's roots: {why}")
}

fn local_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest));
    let path = path.decode_utf8().ok()?;
    let path = PathBuf::from(if cfg!(windows) { windows_path(&path) } else { path.into_owned() });
    path.is_absolute().then_some(path)
}

/// What follows `file://` is a drive, with or without a slash before it, or a host and its share.
fn windows_path(rest: &str) -> String {
    let path = rest.replace('/', r"\");
    match path.strip_prefix('\\') {
        Some(after) if after.starts_with('\\') => path,
        Some(after) => after.to_owned(),
        None if path.get(1..2) == Some(":") => path,
        None => format!(r"\\{path}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_root_is_on_a_drive_or_a_share() {
        for rest in ["/c:/my work", "c:/my work", r"c:\my work"] {
            assert_eq!(windows_path(rest), r"c:\my work");
        }
        for rest in ["wsl.localhost/Debian/work", "//wsl.localhost/Debian/work"] {
            assert_eq!(windows_path(rest), r"\\wsl.localhost\Debian\work");
        }
    }

    #[test]
    #[cfg(unix)]
    fn only_local_file_uris_are_folders() {
        assert_eq!(local_path("file:///my%20work/%C3%A9"), Some("/my work/é".into()));
        assert_eq!(local_path("file://localhost/work"), Some("/work".into()));
        for uri in ["file://elsewhere/work", "untitled:/work", "/work", "file://"] {
            assert_eq!(local_path(uri), None, "{uri}");
        }
    }
}
