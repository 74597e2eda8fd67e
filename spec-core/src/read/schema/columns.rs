//! Writes the schemas that apply to one value as a column.

use itertools::Itertools;

use super::branches::{Branch, listed_values};
use super::draft::Draft;
use super::translator::{Place, Purpose, Size, Translator};
use super::tree::{Choice, Id, Types};
use crate::model::Kind;
use crate::value::Value;

const MOST_EXAMPLES: usize = 2;

/// An ordinary array has this many items.
const COPIES: usize = 3;

impl Translator<'_> {
    /// A column with the values that every one of the schemas accepts, and some that they do not.
    pub fn column(&mut self, ids: &[Id], place: &Place) -> Draft {
        self.column_of(ids, place, place.path.is_some())
    }

    /// The same, with objects as whole values.
    pub fn whole_column(&mut self, ids: &[Id], place: &Place) -> Draft {
        self.column_of(ids, place, false)
    }

    fn column_of(&mut self, ids: &[Id], place: &Place, may_combine: bool) -> Draft {
        if self.tree.is_lost(ids) {
            return Draft::listing(self.span(ids), Vec::new());
        }
        if place.purpose == Purpose::Test {
            self.bulk += COPIES.saturating_pow(place.arrays);
        }
        let mut draft = match self.stub(ids, place) {
            Some(mut stub) => {
                self.add_one_negative(&mut stub, ids, place);
                stub
            }
            None => {
                let combined = may_combine.then(|| self.combined_object(ids, place)).flatten();
                let mut draft = combined.unwrap_or_else(|| self.whole(ids, place));
                self.add_negatives(&mut draft, ids, place);
                draft
            }
        };
        // Each branch of an object has all its properties, and one test of their faults will do.
        let is_counted =
            self.size == Size::Large && place.purpose == Purpose::Test && !ids.is_empty();
        let is_repeat = is_counted && !self.shared.met.insert((ids.to_vec(), place.is_optional));
        if is_repeat && place.path.is_none() {
            draft.key("negatives", Value::text("none"));
        }
        draft
    }

    /// A column whose values are judged whole. It says nothing of null.
    pub fn whole(&mut self, ids: &[Id], place: &Place) -> Draft {
        let mut is_partial = false;
        let mut draft = self.tested_part(ids, place, &mut is_partial);
        if is_partial && place.purpose != Purpose::Judge {
            self.admit_rest(&mut draft, ids);
        }
        draft
    }

    /// Sets `is_partial` if valid values are left out, as where recursion is cut short.
    fn tested_part(&mut self, ids: &[Id], place: &Place, is_partial: &mut bool) -> Draft {
        let (tree, span) = (self.tree, self.span(ids));
        let mut branches = self.branches(ids);
        if self.size == Size::Large && place.purpose == Purpose::Test && branches.len() > 1 {
            // The first branch with a part gets that part's tests, which an empty one would waste.
            branches.sort_by_cached_key(|branch| self.seems_empty(branch, place));
        }
        let (mut listed, mut alternatives) = (Vec::new(), Vec::new());
        for (at, branch) in branches.iter().enumerate() {
            match branch.schemas(tree).find_map(|schema| schema.listed.as_ref()) {
                Some(values) => listed.extend(values.iter().cloned()),
                None => match self.decimal_text(branch, &branches[..at]) {
                    Some(text) => alternatives.push(text),
                    None => alternatives.extend(self.alternatives(
                        branch,
                        place,
                        &mut listed,
                        is_partial,
                    )),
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
                union.near_misses =
                    alternatives.iter().flat_map(|it| &it.near_misses).unique().cloned().collect();
                union.nodes("anyOf", alternatives);
                union
            }
        };
        // A deep example makes a poor ordinary value, since every invalid case would repeat it.
        let examples: Vec<Value> = examples.into_iter().filter(is_shallow).collect();
        if !examples.is_empty() && draft.get("valid").is_none() {
            let edges = std::mem::take(&mut draft.edges);
            draft.value("examples", Value::Array([examples, edges].concat()));
        }
        draft
    }

    /// Whether the branch is of objects that `not` or other alternatives seem to rule all out.
    fn seems_empty(&mut self, branch: &Branch, place: &Place) -> bool {
        let object = Types::of(Kind::Object);
        let overlaps = |&other: &Id| {
            self.tree.types(other).meets(object) && !self.is_told_apart(branch, other)
        };
        if !branch.types.meets(object) || !branch.excluded.iter().any(overlaps) {
            return false;
        }
        let place = Place { purpose: Purpose::Sample, ..place.clone() };
        let drafts = self.alternatives(branch, &place, &mut Vec::new(), &mut false);
        !drafts.iter().flat_map(Draft::valid_values).any(|value| Types::of_value(&value) == object)
    }

    /// One column for each type that the branch has something to say of.
    fn alternatives(
        &mut self,
        branch: &Branch,
        place: &Place,
        listed: &mut Vec<Value>,
        is_partial: &mut bool,
    ) -> Vec<Draft> {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        let is_declared = branch.types == Types::of(Kind::Object)
            || branch.schemas(tree).any(|schema| schema.types.is_some());
        let kinds = Kind::JSON.into_iter().filter(|&kind| branch.types.meets(Types::of(kind)));
        let (spoken, others): (Vec<Kind>, Vec<Kind>) = kinds.partition(|&kind| {
            is_declared || branch.schemas(tree).any(|schema| schema.speaks_of(kind))
        });
        let mut drafts = Vec::new();
        for &kind in &spoken {
            match kind {
                Kind::Boolean => listed.extend(kind.samples()),
                _ => {
                    let cuts = self.cuts;
                    let draft = self.form(kind, branch, place);
                    let is_listed = draft.as_ref().is_none_or(|it| it.get("valid").is_some());
                    *is_partial |= is_listed && self.cuts > cuts;
                    drafts.extend(draft.map(|draft| (draft, Types::of(kind))));
                }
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
            let others = others.into_iter().filter_map(|other| self.ruled_out(other, place));
            draft.nodes("not", others.collect());
            draft
        };
        drafts.into_iter().map(exclude).collect()
    }

    /// A column for `not`, unless it would rule nothing out.
    fn ruled_out(&mut self, id: Id, place: &Place) -> Option<Draft> {
        let is_brief = self.size == Size::Large && place.purpose == Purpose::Test;
        let purpose = if is_brief { Purpose::Sample } else { place.purpose };
        let place = Place { path: None, is_optional: false, purpose, ..place.clone() };
        let stub = (purpose == Purpose::Judge).then(|| self.stub(&[id], &place)).flatten();
        let draft = stub.unwrap_or_else(|| self.whole(&[id], &place));
        (draft.has_values || draft.get("alsoValid").is_some()).then_some(draft)
    }

    /// Whether a required property with listed values, a discriminator, keeps the other out.
    fn is_told_apart(&self, branch: &Branch, other: Id) -> bool {
        let tree = self.tree;
        let (theirs, choices) = Branch::common(tree, &[other]);
        let tells = |name: &String| {
            let ours = branch.property(tree, name);
            let listed = listed_values(tree, &ours);
            let against = theirs.property(tree, name);
            listed
                .is_some_and(|values| values.iter().all(|value| !tree.accepts_all(&against, value)))
        };
        let has_no_way = |(_, choice): &(Id, &Choice)| match choice {
            Choice::AnyOf(parts) | Choice::OneOf(parts) => {
                parts.iter().all(|&part| self.is_told_apart(branch, part))
            }
            _ => false,
        };
        branch.types == Types::of(Kind::Object)
            && (branch.schemas(tree).flat_map(|schema| &schema.required).any(tells)
                || choices.iter().any(has_no_way))
    }
}

fn is_shallow(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(Value::is_scalar),
        _ => value.entries().iter().all(|(_, value)| value.is_scalar()),
    }
}
