//! What a recorder remembers of a graph file, so that an outcome costs no pass over it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;

use super::lines::{Line, Lines};
use super::patch::Patch;
use crate::store::graph::Status;
use crate::store::vocabulary::{Entity, Relation, TEST_TYPE};

pub struct Index {
    pub status: Status,
    /// The line of each of our tests, in the order that they were added.
    tests: IndexMap<String, Range<usize>>,
    /// Names that the run has a relation to, though no entity has them.
    dangling: HashSet<String>,
    /// Others' entities, without their observations.
    foreign: HashMap<String, Entity>,
}

impl Index {
    pub fn new(lines: &Lines) -> Index {
        let contained = lines.graph.contained();
        let (mut tests, mut foreign) = (IndexMap::new(), HashMap::new());
        for (entity, span) in lines.entities() {
            let name = entity.name.clone();
            if !contained.owns(entity) {
                foreign.insert(name, Entity { observations: Vec::new(), ..entity.clone() });
            } else if entity.entity_type == TEST_TYPE {
                tests.insert(name, span);
            }
        }
        let related = lines.graph.relations.iter().filter_map(Relation::contained);
        let dangling = related.filter(|&name| !tests.contains_key(name)).map(Into::into).collect();
        Index { status: lines.graph.status(), tests, dangling, foreign }
    }

    /// The entity of another's that has this name.
    pub fn foreign(&self, name: &str) -> Option<&Entity> {
        self.foreign.get(name)
    }

    /// Where the line of one of our tests is.
    pub fn span(&self, name: &str) -> Option<Range<usize>> {
        self.tests.get(name).cloned()
    }

    /// Adds a test's line to a patch, in the place of any that it had.
    pub fn put(&mut self, patch: &mut Patch, name: &str, line: &[u8]) {
        let is_related = self.tests.contains_key(name) || self.dangling.contains(name);
        let relation = (!is_related).then(|| Line::Relation(&Relation::contains(name)).to_bytes());
        let span = patch.add(line, relation.as_deref());
        patch.erased.extend(self.tests.insert(name.to_owned(), span));
    }

    /// Our latest tests, if a `later` state of the file lacks them.
    ///
    /// That is what a memory server leaves when it reads the file just before they come, and
    /// replaces it just after. A gap anywhere else is a deletion that somebody meant.
    pub fn lost_in(&self, later: &Index) -> impl Iterator<Item = (&String, &Range<usize>)> {
        let is_there = |name| later.tests.contains_key(name) || later.foreign.contains_key(name);
        let kept = self.tests.keys().rposition(is_there).map_or(0, |last| last + 1);
        self.tests.iter().skip(kept)
    }
}
