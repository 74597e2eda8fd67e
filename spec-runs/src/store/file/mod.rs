//! A store in the memory server's own file.
//!
//! A session rewrites the file at its start and at its finish, and patches it in between. A memory
//! server takes no lock, so each step checks that the file is the one it read, or else starts again.

mod disk;
mod held;
mod index;
mod lines;
mod patch;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use casewise::Error;
use casewise::error::error;
use casewise::output::unwritable;

use super::backend::{Backend, Claim};
use super::graph::{Graph, Status, no_session};
use super::lock::Lock;
use super::vocabulary::Entity;
use crate::End;
use disk::Disk;
use index::Index;
use lines::{Line, Lines};
use patch::Patch;

const LEAST_ATTEMPTS: u64 = 3;
const PATIENCE: Duration = Duration::from_secs(10);

/// A missing file is an empty graph.
pub fn read(path: &Path) -> Result<Graph, Error> {
    let bytes = locate(path).and_then(|place| {
        let _lock = Lock::for_reading(&place);
        fs::read(&place)
    });
    match bytes {
        Ok(bytes) => Ok(Lines::parse(path, &bytes)?.graph),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Graph::default()),
        Err(cause) => Err(error(
            format!("cannot read {}: {cause}", path.display()),
            "check the path and its permissions",
        )),
    }
}

/// Where the links of a path lead, even if no file is there yet.
pub fn locate(path: &Path) -> io::Result<PathBuf> {
    let place = casewise::output::resolve(path)?;
    if place.exists() && !place.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    // Messages name it, so it goes without the `\\?\` of Windows.
    Ok(dunce::simplified(&place).to_owned())
}

#[derive(Default)]
pub struct GraphFile {
    /// The file as this recorder last left it.
    open: Option<(Disk, Index)>,
}

fn load(place: &Path) -> Result<(Disk, Lines), Error> {
    let disk = Disk::open(place).map_err(|error| unwritable(place, error))?;
    let lines = Lines::parse(place, disk.bytes())?;
    Ok((disk, lines))
}

/// Repeats a step while it gives nothing, which says that another changed the file under it.
fn persevere<T>(
    place: &Path,
    mut step: impl FnMut() -> Result<Option<T>, Error>,
) -> Result<T, Error> {
    let start = Instant::now();
    for attempt in 1.. {
        if let Some(result) = step()? {
            return Ok(result);
        }
        if attempt >= LEAST_ATTEMPTS && start.elapsed() > PATIENCE {
            break;
        }
    }
    let message = format!("another program keeps rewriting {}", place.display());
    Err(error(message, "if it is a memory server, record through it"))
}

impl GraphFile {
    /// The file as it is now, with any outcomes put back that another's rewrite has lost.
    /// Gives nothing if it has changed again by then.
    fn take_current(&mut self, place: &Path) -> Result<Option<(Disk, Index)>, Error> {
        if let Some(open) = self.open.take_if(|(disk, _)| disk.is_at(place)) {
            return Ok(Some(open));
        }
        let (mut disk, lines) = load(place)?;
        let mut index = Index::new(&lines);
        let mut patch = Patch::new(disk.bytes().len());
        if let (Some((old_disk, old)), Status::Running) = (&self.open, index.status) {
            for (name, span) in old.lost_in(&index).collect::<Vec<_>>() {
                index.put(&mut patch, name, &old_disk.bytes()[span.clone()]);
            }
        }
        if !apply(place, &mut disk, &patch)? {
            return Ok(None);
        }
        self.open = None;
        Ok(Some((disk, index)))
    }
}

fn apply(place: &Path, disk: &mut Disk, patch: &Patch) -> Result<bool, Error> {
    Ok(patch.tail.is_empty() || disk.apply(patch).map_err(|error| unwritable(place, error))?)
}

impl Backend for GraphFile {
    fn start(&mut self, place: &Path, start: &Graph, claim: Claim) -> Result<Status, Error> {
        let unwritable = |error| unwritable(place, error);
        persevere(place, || {
            let (disk, lines) = load(place)?;
            lines.graph.admit(start)?;
            let staged = disk.stage(&lines.restarted(disk.bytes(), start)).map_err(unwritable)?;
            claim(lines.graph.status())?;
            self.open = None;
            Ok(disk.commit(staged).map_err(unwritable)?.then(|| lines.graph.status()))
        })
    }

    fn record(&mut self, place: &Path, tests: &[Entity]) -> Result<Vec<Entity>, Error> {
        persevere(place, || {
            let Some((mut disk, mut index)) = self.take_current(place)? else { return Ok(None) };
            index.status.admit_outcomes()?;
            let mut patch = Patch::new(disk.bytes().len());
            let mut in_the_way = Vec::new();
            for test in tests {
                let line = Line::Entity(test).to_bytes();
                if let Some(other) = index.foreign(&test.name) {
                    in_the_way.push(other.clone());
                } else if index.span(&test.name).is_none_or(|old| disk.bytes()[old] != line) {
                    index.put(&mut patch, &test.name, &line);
                }
            }
            let is_applied = apply(place, &mut disk, &patch)?;
            self.open = Some((disk, index));
            Ok(is_applied.then_some(in_the_way))
        })
    }

    fn read(&mut self, place: &Path) -> Result<Graph, Error> {
        Ok(load(place)?.1.graph)
    }

    fn finish(&mut self, place: &Path, end: &End) -> Result<(), Error> {
        let unwritable = |error| unwritable(place, error);
        persevere(place, || {
            let Some((disk, index)) = self.take_current(place)? else { return Ok(None) };
            let lines = Lines::parse(place, disk.bytes())?;
            let run = lines.graph.run_entity().ok_or_else(no_session)?.finished(end);
            let staged = disk.stage(&lines.with_run(disk.bytes(), &run)).map_err(unwritable)?;
            let is_done = disk.commit(staged).map_err(unwritable)?;
            self.open = (!is_done).then_some((disk, index));
            Ok(is_done.then_some(()))
        })
    }

    fn forget(&mut self) {
        self.open = None;
    }
}
