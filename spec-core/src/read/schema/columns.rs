//! Writes the schemas that apply to one value as a column.

use itertools::Itertools;

use super::branches::Branch;
use super::draft::Draft;
use super::translator::{Place, Translator};
use super::tree::{Id, Types};
use crate::model::Kind;
use crate::value::Value;

const MOST_EXAMPLES: usize = 2;

impl Translator<'_> {
    /// A column with the values that every one of the schemas accepts, and some that they do not.
    pub fn column(&mut self, ids: &[Id], place: &Place) -> Draft {
        let combining = place.path.as_ref().and_then(|_| self.combining(ids));
        let combining = combining.filter(|object| !self.is_better_whole(object));
        let Some(object) = combining else { return self.whole_column(ids, place) };
        let mut draft = self.combined_object(&object, place);
        self.add_negatives(&mut draft, ids, place);
        draft
    }

    /// The same, with objects as whole values.
    pub fn whole_column(&mut self, ids: &[Id], place: &Place) -> Draft {
        let mut draft = self.whole(ids, place);
        self.add_negatives(&mut draft, ids, place);
        draft
    }

    /// A column whose values are judged whole. It says nothing of null.
    fn whole(&mut self, ids: &[Id], place: &Place) -> Draft {
        let (tree, span) = (self.tree, self.span(ids));
        let branches = self.branches(ids);
        let (mut listed, mut alternatives) = (Vec::new(), Vec::new());
        for (at, branch) in branches.iter().enumerate() {
            match branch.schemas(tree).find_map(|schema| schema.listed.as_ref()) {
                Some(values) => listed.extend(values.iter().cloned()),
                None => match self.decimal_text(branch, &branches[..at]) {
                    Some(text) => alternatives.push(text),
                    None => alternatives.extend(self.alternatives(branch, place, &mut listed)),
                },
            }
        }
        let examples = branches
            .iter()
            .flat_map(|branch| branch.schemas(tree))
            .flat_map(|schema| &schema.examples);
        let is_valid = |value: &Value| *value != Value::Null && tree.accepts_all(ids, value);
        let examples: Vec<Value> = examples
            .filter(|value| is_valid(value))
            .unique()
            .take(MOST_EXAMPLES)
            .cloned()
            .collect();
        listed.retain(is_valid);
        if alternatives.is_empty() && !listed.is_empty() {
            return Draft::listing(span, examples.into_iter().chain(listed).unique().collect());
        }
        let is_object = |draft: &Draft| draft.kind == Some(Kind::Object);
        // As a column of its own, an object would have its fields combine. `anyOf` keeps it whole.
        let mut draft = match &alternatives[..] {
            [] => return Draft::listing(span, Vec::new()),
            [only] if listed.is_empty() && !(place.path.is_some() && is_object(only)) => {
                alternatives.remove(0)
            }
            _ => {
                alternatives.extend(
                    (!listed.is_empty())
                        .then(|| Draft::listing(span, listed.into_iter().unique().collect())),
                );
                let mut union = Draft::new(span, None);
                union.nodes("anyOf", alternatives);
                union
            }
        };
        // An example may go deeper than recursion is followed, where it would be misjudged.
        let examples: Vec<Value> = examples.into_iter().filter(is_shallow).collect();
        if !examples.is_empty() && draft.get("valid").is_none() {
            draft.value("examples", Value::Array(examples));
        }
        draft
    }

    /// One column for each type that the branch has something to say of.
    fn alternatives(
        &mut self,
        branch: &Branch,
        place: &Place,
        listed: &mut Vec<Value>,
    ) -> Vec<Draft> {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        let is_declared = branch.schemas(tree).any(|schema| schema.types.is_some());
        let kinds = Kind::JSON.into_iter().filter(|&kind| branch.types.meets(Types::of(kind)));
        let (spoken, others): (Vec<Kind>, Vec<Kind>) = kinds.partition(|&kind| {
            is_declared || branch.schemas(tree).any(|schema| schema.speaks_of(kind))
        });
        let mut drafts = Vec::new();
        for &kind in &spoken {
            match kind {
                Kind::Boolean => listed.extend(kind.samples()),
                _ => drafts
                    .extend(self.form(kind, branch, place).map(|draft| (draft, Types::of(kind)))),
            }
        }
        if !others.is_empty() {
            let names =
                Value::Array(others.iter().map(|kind| Value::text(kind.as_str())).collect());
            match &mut drafts[..] {
                _ if spoken.is_empty() => {
                    drafts.push((Draft::new(span, Some(Kind::Any)), Types::ALL))
                }
                [(only, types)] => {
                    only.value("otherTypes", names);
                    *types = Types::ALL;
                }
                _ => {
                    let mut rest = Draft::new(span, None);
                    rest.value("otherTypes", names);
                    drafts.push((rest, Types::ALL));
                }
            }
        }
        let exclude = |(mut draft, types): (Draft, Types)| {
            let overlapping = branch.excluded.iter().filter(|&&other| {
                tree.types(other).meets(types & branch.types) && !self.is_told_apart(branch, other)
            });
            let others: Vec<Id> = overlapping.copied().collect();
            let whole = Place { path: None, is_optional: false, ..place.clone() };
            let others = others.into_iter().map(|other| self.whole(&[other], &whole));
            draft.nodes("not", others.filter(|other| other.has_values).collect());
            draft
        };
        drafts.into_iter().map(exclude).collect()
    }

    /// Whether a required property with listed values, a discriminator, keeps the other out.
    fn is_told_apart(&self, branch: &Branch, other: Id) -> bool {
        let tree = self.tree;
        let (theirs, _) = Branch::common(tree, &[other]);
        let tells = |name: &String| {
            let ours = branch.property(tree, name);
            let listed = ours.iter().find_map(|&id| tree[id].listed.as_ref());
            let against = theirs.property(tree, name);
            listed
                .is_some_and(|values| values.iter().all(|value| !tree.accepts_all(&against, value)))
        };
        branch.types == Types::of(Kind::Object)
            && branch.schemas(tree).flat_map(|schema| &schema.required).any(tells)
    }
}

fn is_shallow(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(Value::is_scalar),
        _ => value.entries().iter().all(|(_, value)| value.is_scalar()),
    }
}
