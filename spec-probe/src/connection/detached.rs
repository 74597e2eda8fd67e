//! Processes that a server started and that left its group, which Linux lists in /proc.
//!
//! Where there is no such list, none are found.

use std::fs;
use std::path::PathBuf;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// A process. Its start time tells it from a later one with the same id.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Identity {
    id: u32,
    parent: u32,
    started: u64,
}

impl Identity {
    fn of(id: u32) -> Option<Identity> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The second field is the program's name in brackets, which may hold anything.
        let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let (parent, started) = (fields.get(1)?.parse().ok()?, fields.get(19)?.parse().ok()?);
        Some(Identity { id, parent, started })
    }

    fn kill(self) {
        let is_same = Identity::of(self.id).is_some_and(|now| now.started == self.started);
        if let (true, Ok(id)) = (is_same, self.id.try_into()) {
            let _ = kill(Pid::from_raw(id), Signal::SIGKILL);
        }
    }
}

pub(super) struct Detached {
    server: Option<Identity>,
    /// What /proc calls the pipes of the server's output.
    pipes: Vec<PathBuf>,
    descendants: Vec<Identity>,
}

impl Detached {
    /// `outputs` are our own descriptors of the server's standard output and error.
    pub fn of(server: Option<u32>, outputs: [i32; 2]) -> Detached {
        let pipes =
            outputs.iter().flat_map(|output| fs::read_link(format!("/proc/self/fd/{output}")));
        Detached {
            server: server.and_then(Identity::of),
            pipes: pipes.collect(),
            descendants: vec![],
        }
    }

    /// To be called while the server lives: its end leaves its children to another parent.
    pub fn note_descendants(&mut self) {
        let mut parents = Vec::from_iter(self.server);
        while let Some(parent) = parents.pop() {
            let threads = entries(format!("/proc/{}/task", parent.id));
            let lists = threads.flat_map(|thread| fs::read_to_string(thread.join("children")));
            for list in lists {
                let children =
                    list.split_whitespace().flat_map(str::parse).filter_map(Identity::of);
                for child in children {
                    parents.push(child);
                    self.descendants.push(child);
                }
            }
        }
    }

    pub fn kill_descendants(&self) {
        self.descendants.iter().copied().for_each(Identity::kill);
    }

    /// Kills what inherited the server's output and still holds it open.
    pub fn kill_pipe_holders(&self) {
        let Some(server) = self.server else { return };
        let ourselves = std::process::id();
        let ids =
            entries("/proc".to_owned()).filter_map(|path| path.file_name()?.to_str()?.parse().ok());
        for process in ids.filter_map(Identity::of) {
            // An older process was handed the pipe, and a child of ours has it only until `exec`.
            let is_heir = process.started >= server.started
                && process.id != ourselves
                && process.parent != ourselves;
            let mut open = entries(format!("/proc/{}/fd", process.id)).flat_map(fs::read_link);
            if is_heir && open.any(|file| self.pipes.contains(&file)) {
                process.kill();
            }
        }
    }
}

fn entries(folder: String) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
