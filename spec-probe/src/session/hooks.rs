//! The hooks that the server's runtime loads, in a private folder that lasts as long as the session.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::{env, fs, io};

use casewise::Error;
use casewise::error::error;
use serde_json::json;
use tempfile::TempDir;

use super::coordinator::Coordinator;
use super::limits::MAX_BODY;
use crate::connection::Target;

macro_rules! sources {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("hooks/", $path)))),*] };
}

const SOURCES: &[(&str, &str)] = sources![
    "node/fetch.cjs",
    "node/guard.cjs",
    "node/http.cjs",
    "node/link.cjs",
    "node/preload.cjs",
    "python/_casewise_session/__init__.py",
    "python/_casewise_session/for_aiohttp.py",
    "python/_casewise_session/for_http_client.py",
    "python/_casewise_session/for_httpx.py",
    "python/_casewise_session/guard.py",
    "python/_casewise_session/link.py",
    "python/_casewise_session/wire.py",
    "python/sitecustomize.py",
];

pub struct Hooks {
    folder: TempDir,
}

impl Hooks {
    /// `recorded_ports` is given for a replay.
    pub fn write(
        coordinator: &Coordinator,
        recorded_ports: Option<BTreeSet<u16>>,
    ) -> io::Result<Hooks> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("casewise-session-").tempdir()?;
        let root = folder.path();
        fs::create_dir(root.join("node"))?;
        fs::create_dir_all(root.join("python/_casewise_session"))?;
        for (name, source) in SOURCES {
            fs::write(root.join(name), source)?;
        }
        let settings = json!({
            "port": coordinator.port(),
            "token": coordinator.token(),
            "replay": recorded_ports.is_some(),
            "recordedPorts": recorded_ports.unwrap_or_default(),
            "maxBody": MAX_BODY,
        });
        fs::write(root.join("settings.json"), settings.to_string())?;
        Ok(Hooks { folder })
    }

    /// Sets the variables that load the hooks, ahead of the user's own values for them.
    pub fn attach(&self, target: &mut Target) -> Result<(), Error> {
        let root = self.folder.path();
        let own = |name| target.env(name).filter(|value| !value.is_empty());
        let mut node_options = require(&root.join("node").join("preload.cjs"));
        if let Some(own) = own("NODE_OPTIONS") {
            node_options.extend([" ".as_ref(), own]);
        }
        let own_paths = own("PYTHONPATH").into_iter().flat_map(env::split_paths);
        let paths = [root.join("python")].into_iter().chain(own_paths);
        let python_path = env::join_paths(paths).map_err(|cause| {
            let message = format!("cannot put {} in PYTHONPATH: {cause}", root.display());
            error(message, "use another temporary folder")
        })?;
        target.set_env("NODE_OPTIONS", node_options)?;
        target.set_env("PYTHONPATH", python_path)
    }

    /// A hook leaves this file before the server's own code runs.
    pub fn were_loaded(&self) -> bool {
        self.folder.path().join("loaded").exists()
    }
}

fn require(script: &Path) -> OsString {
    let quoted = script.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    format!("--require \"{quoted}\"").into()
}
