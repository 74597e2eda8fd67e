//! A pattern that is ready to match.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use super::backtrack::Backtracker;
use super::parse::parse;
use super::program::{Op, Program};
use super::{Automaton, CharSet, Kind, Node, UNBOUNDED};

const MAX_SOURCE_BYTES: usize = 65_536;

/// An automaton that has grown past this is not kept for the next use.
const MAX_KEPT_SIZE: usize = 1 << 18;

/// An ECMAScript regular expression, as JSON Schema's `pattern` takes it.
#[derive(Clone)]
pub(crate) struct Pattern(Arc<Compiled>);

struct Compiled {
    source: String,
    root: Arc<Node>,
    program: Arc<Program>,
    /// Has the last word where the program is loosened.
    backtracker: OnceLock<Backtracker>,
    idle: Mutex<Vec<Automaton>>,
}

impl Pattern {
    /// The error says what is wrong, and where in the source.
    pub fn parse(source: &str) -> Result<Self, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(format!("it has {} bytes; the limit is {MAX_SOURCE_BYTES}", source.len()));
        }
        Ok(Self::compile(source, parse(source)?))
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// Whether the pattern matches somewhere in the text, read by code points.
    pub fn is_match(&self, text: &str) -> bool {
        let backtracker = || self.0.backtracker.get_or_init(|| Backtracker::new(self.root()));
        // The automaton goes first, since backtracking is slowest on texts that fail.
        self.lease().accepts(text) && (self.is_regular() || backtracker().is_match(text))
    }

    /// A pattern without a source, to steer a search.
    pub(in crate::text) fn from_tree(root: Arc<Node>) -> Self {
        Self::compile("", root)
    }

    pub(in crate::text) fn root(&self) -> &Arc<Node> {
        &self.0.root
    }

    pub(in crate::text) fn sets(&self) -> &[CharSet] {
        &self.0.program.sets
    }

    /// Whether the automaton is exact. If not, it accepts some texts that do not match.
    pub(in crate::text) fn is_regular(&self) -> bool {
        !self.0.program.is_loosened
    }

    pub(in crate::text) fn lookaheads(&self) -> usize {
        self.0.program.ops.iter().filter(|op| matches!(op, Op::Ahead { .. })).count()
    }

    /// Bounds on the length of a text that matches.
    pub(in crate::text) fn lengths(&self) -> (usize, usize) {
        let (min, max) = self.root().width();
        let is_anchored = self.root().always_passes(|kind| matches!(kind, Kind::Start))
            && self.root().always_passes(|kind| matches!(kind, Kind::End));
        (min, if is_anchored { max } else { UNBOUNDED })
    }

    /// An automaton for the caller's sole use, with the states that earlier callers built.
    pub(in crate::text) fn lease(&self) -> Lease {
        let automaton = self.0.idle.lock().ok().and_then(|mut idle| idle.pop());
        Lease { automaton, owner: self.clone() }
    }

    fn compile(source: &str, root: Arc<Node>) -> Self {
        Self(Arc::new(Compiled {
            source: source.to_owned(),
            program: Arc::new(Program::new(&root)),
            root,
            backtracker: OnceLock::new(),
            idle: Mutex::default(),
        }))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/", self.source())
    }
}

/// Hands its automaton back to the pattern when dropped.
pub(crate) struct Lease {
    automaton: Option<Automaton>,
    owner: Pattern,
}

impl Lease {
    pub fn automaton(&mut self) -> &mut Automaton {
        self.automaton.get_or_insert_with(|| Automaton::new(Arc::clone(&self.owner.0.program)))
    }

    fn accepts(mut self, text: &str) -> bool {
        self.automaton().accepts(text)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.owner.0.idle.lock() {
            idle.extend(self.automaton.take().filter(|kept| kept.size() <= MAX_KEPT_SIZE));
        }
    }
}
