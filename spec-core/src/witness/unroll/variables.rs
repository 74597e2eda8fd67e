//! The columns of a plain question: one for each column, item and field that the real one reads.
//!
//! A list stands there as one of the same length with blank items, and an object or a choice among
//! alternatives as a marker. What is inside them gets variables of its own when it is first read.

use std::rc::Rc;
use std::sync::Arc;

use rust_decimal::Decimal;

use crate::expr::{ColumnId, Cond, Test, Type};
use crate::judge::allows;
use crate::model::{
    ArrayForm, Bound, Column, Field, Form, Interval, Kind, Model, Pick, Pins, Ranges,
};
use crate::partition::{Values, array_of};
use crate::value::{DAY, Scale, Value};
use crate::witness::mentions::Mentions;
use crate::witness::space::{Space, has_unlisted_values};
use crate::witness::spaces::Spaces;

/// No runner holds a longer list, so a proof need not cover one.
pub(super) const LONGEST_LIST: usize = u32::MAX as usize;

/// The first day of the year 1 and of the year 10000, in days since 1970.
const CALENDAR: [i64; 2] = [-719_162, 2_932_897];

pub(super) struct Variables<'a> {
    pub spaces: &'a Spaces<'a>,
    all: Vec<Variable>,
    /// What ties the variables together.
    pub definitions: Vec<Cond>,
    /// No valid value is beyond the variables, apart from lists that are longer than their room.
    /// Only then is a search that finds nothing a proof.
    pub is_complete: bool,
    /// The most items that a list with too little room may really have.
    pub most_cut_off: usize,
}

pub(super) struct Variable {
    /// As the spec has it.
    pub field: Arc<Field>,
    /// As the searches see it.
    pub column: Column,
    values: Values,
    mentions: Mentions,
    wanted: Pick,
    /// Of a list or an object: the value that supplies whatever the question does not read.
    pub base: Option<Value>,
    pub origin: Origin,
    pub inside: Inside,
}

/// The column that a variable is a part of, and the name of the nearest field around it.
pub(super) type Origin = (ColumnId, Option<Arc<str>>);

pub(super) enum Inside {
    Nothing,
    Fields(Vec<(Arc<str>, ColumnId)>),
    Items(Option<Items>),
    Alternatives(Vec<ColumnId>),
}

/// The first items one by one, and then perhaps some for the middle and one for the last.
#[derive(Clone)]
pub(super) struct Items {
    pub heads: Vec<ColumnId>,
    pub rest: Option<(Vec<ColumnId>, ColumnId)>,
}

/// What is in a column, an item or a field.
#[derive(Clone)]
pub(super) enum Holder {
    Known(Rc<Value>),
    Variable(ColumnId),
}

/// What is there under each of some conditions, which exclude each other and are never unknown.
/// Under none of them it is absent.
pub(super) type Branches<T = Holder> = Vec<(Cond, T)>;

impl std::ops::Index<ColumnId> for Variables<'_> {
    type Output = Variable;

    fn index(&self, id: ColumnId) -> &Variable {
        &self.all[id.0]
    }
}

impl<'a> Variables<'a> {
    pub fn new(spaces: &'a Spaces<'a>) -> Self {
        let (all, definitions) = Default::default();
        Variables { spaces, all, definitions, is_complete: true, most_cut_off: 0 }
    }

    /// For one of the model's columns. It `is_opened` if the question looks inside it.
    pub fn add_column(&mut self, id: ColumnId, is_opened: bool, wanted: &Pick) -> ColumnId {
        let (column, values) = (self.spaces.model.column(id), &self.spaces.values[id.0]);
        let (field, mentions) = (&column.field, self.spaces.mentions(id));
        if is_opened && matches!(field.form, Form::Array(_) | Form::AnyOf(_)) {
            let is_named = |it: &Value| {
                *it == Value::Null || field.valid.contains(it) || mentions.values.contains(it)
            };
            let options = self.spaces.of(id).options.iter();
            let listed = options.filter(|pick| pick.cell().is_none_or(is_named)).cloned();
            return self.add_whole(field, (id, None), listed.collect(), wanted.clone());
        }
        let picks = [values.ordinary()].into_iter().chain(values.valid.keys()).cloned();
        let added = self.push(field, column.ty, (id, None), picks, wanted.clone());
        self.all[added.0].mentions.clone_from(mentions);
        added
    }

    /// For an item, a field or an alternative. Without a `wanted` value, it wants the ordinary one.
    pub fn add_part(
        &mut self,
        field: &Arc<Field>,
        origin: Origin,
        wanted: Option<Pick>,
    ) -> ColumnId {
        let own = self.spaces.values_of(field);
        let may_be_absent = !field.name.is_empty();
        let picks = [own.ordinary()].into_iter().chain(own.valid.keys());
        let picks: Vec<Pick> =
            picks.filter(|it| may_be_absent || **it != Pick::Absent).cloned().collect();
        let wanted = wanted.or_else(|| picks.first().cloned()).unwrap_or(Pick::Absent);
        if matches!(field.form, Form::Array(_) | Form::Object(_) | Form::AnyOf(_)) {
            let is_named = |it: &Value| *it == Value::Null || field.valid.contains(it);
            let listed = picks.into_iter().filter(|pick| pick.cell().is_none_or(is_named));
            return self.add_whole(field, origin, listed.collect(), wanted);
        }
        let marks = self.spaces.mentions(origin.0).inner_marks.iter();
        let marks = marks.filter(|(key, _)| *key == origin.1).map(|&(_, mark)| mark).collect();
        let picks = picks.into_iter().chain([wanted.clone()]);
        let added = self.push(field, field.ty(), origin, picks, wanted);
        self.all[added.0].mentions.marks = marks;
        added
    }

    /// For a list, an object or alternatives: one of the `listed` picks, or else made up.
    fn add_whole(
        &mut self,
        field: &Arc<Field>,
        origin: Origin,
        mut listed: Vec<Pick>,
        wanted: Pick,
    ) -> ColumnId {
        let is_listed = listed.contains(&wanted);
        let base = if is_listed {
            let own = self.spaces.values_of(field);
            let mut picks = [own.ordinary()].into_iter().chain(own.valid.keys());
            picks.find(|pick| !listed.contains(pick)).and_then(Pick::cell).cloned()
        } else {
            wanted.cell().cloned()
        };
        let mut seen = Field::default();
        let (ty, made_up, inside) = match &field.form {
            Form::Array(form) => {
                seen.form = Form::Array(blank_list(form));
                let length = base.as_ref().and_then(Value::length).unwrap_or(form.min_items);
                (Type::Array, Value::Array(vec![marker(0); length]), Inside::Items(None))
            }
            Form::AnyOf(alternatives) => {
                listed.extend((0..alternatives.len()).map(|at| Pick::Value(marker(at))));
                let fits = |it: &Arc<Field>| base.clone().filter(|base| allows(it, base));
                let add = |it| self.add_part(it, origin.clone(), fits(it).map(Pick::Value));
                let added = Inside::Alternatives(alternatives.iter().map(add).collect());
                let chosen = alternatives.iter().position(|it| fits(it).is_some());
                (Type::Mixed, marker(chosen.unwrap_or(0)), added)
            }
            _ => {
                listed.push(Pick::Value(marker(0)));
                (Type::Mixed, marker(0), Inside::Fields(Vec::new()))
            }
        };
        let wanted = if is_listed { wanted } else { Pick::Value(made_up) };
        let added = self.push(&Arc::new(seen), ty, origin, listed, wanted);
        let variable = &mut self.all[added.0];
        (variable.field, variable.base, variable.inside) = (field.clone(), base, inside);
        added
    }

    /// For a whole number that stands for nothing in a case.
    pub fn add_integer(&mut self, [low, high]: [Option<i128>; 2], wanted: i128) -> ColumnId {
        let number = |number: i128| Decimal::try_from_i128_with_scale(number, 0).ok();
        let bound = |at: Option<i128>| Some(Bound { at: number(at?)?, is_exclusive: false });
        let intervals = vec![Interval { low: bound(low), high: bound(high) }];
        let (scale, step) = (Scale::Number, Decimal::ONE);
        let form = Form::Ranges(Ranges { scale, step, is_whole: true, multiple: None, intervals });
        let field = Arc::new(Field { kind: Some(Kind::Integer), form, ..Field::default() });
        let wanted = wanted.max(low.unwrap_or(wanted)).min(high.unwrap_or(i128::MAX));
        let wanted = Pick::Value(Value::number(number(wanted).unwrap_or_default()));
        self.push(&field, field.ty(), (ColumnId(0), None), [wanted.clone()], wanted)
    }

    pub fn allow_absent(&mut self, id: ColumnId) {
        self.all[id.0].values.valid.insert(Pick::Absent, None);
    }

    fn push(
        &mut self,
        field: &Arc<Field>,
        ty: Type,
        origin: Origin,
        picks: impl IntoIterator<Item = Pick>,
        wanted: Pick,
    ) -> ColumnId {
        let mut values = Values::default();
        values.valid.extend(picks.into_iter().map(|pick| (pick, None)));
        let (path, parent, children, when, formula) = Default::default();
        let column =
            Column { field: within_calendar(field), path, parent, children, ty, when, formula };
        let (field, mentions, inside) = (field.clone(), Mentions::default(), Inside::Nothing);
        self.all.push(Variable {
            field,
            column,
            values,
            mentions,
            wanted,
            base: None,
            origin,
            inside,
        });
        ColumnId(self.all.len() - 1)
    }

    pub fn set_items(&mut self, list: ColumnId, items: Items) {
        self.all[list.0].inside = Inside::Items(Some(items));
    }

    /// The variable of a field of an object that is made up, if it has such a field.
    pub fn field(&mut self, object: ColumnId, key: &Arc<str>) -> Option<ColumnId> {
        let Variable { field, base, origin, inside, .. } = &self[object];
        let (Form::Object(fields), Inside::Fields(known)) = (&field.form, inside) else {
            return None;
        };
        if let Some(&(_, id)) = known.iter().find(|(name, _)| name == key) {
            return Some(id);
        }
        let own = fields.iter().find(|field| field.name == **key)?.clone();
        let wanted = base.as_ref().map(|it| it.get(key).cloned().map_or(Pick::Absent, Pick::Value));
        let added = self.add_part(&own, (origin.0, Some(key.clone())), wanted);
        if let Inside::Fields(known) = &mut self.all[object.0].inside {
            known.push((key.clone(), added));
        }
        Some(added)
    }

    /// Takes a choice among alternatives apart. Anything else stays as it is.
    pub fn chosen(&self, holder: Holder) -> Branches {
        let Holder::Variable(id) = holder else { return vec![(Cond::TRUE, holder)] };
        let Inside::Alternatives(alternatives) = &self[id].inside else {
            return vec![(Cond::TRUE, holder)];
        };
        let each = alternatives.iter().enumerate();
        let each = each.map(|(at, &own)| (self.has(id, &marker(at)), Holder::Variable(own)));
        let mut branches = flat_map(each.collect(), |own| self.chosen(own));
        branches.extend(self.listed(id));
        branches
    }

    /// Takes apart what is to be looked into. A variable in the result is made up.
    pub fn opened(&mut self, holder: Holder) -> Branches {
        flat_map(self.chosen(holder), |holder| {
            let Holder::Variable(id) = holder else { return vec![(Cond::TRUE, holder)] };
            let mut branches = self.listed(id);
            branches.retain(|(_, it)| matches!(it, Holder::Known(value) if !value.is_scalar()));
            match self[id].inside {
                Inside::Nothing => {
                    let field = &self[id].field;
                    self.is_complete &= !(has_unlisted_values(field) && field.ty() == Type::Mixed);
                }
                _ => branches.push((self.is_made_up(id), holder)),
            }
            branches
        })
    }

    /// Of a list or an object.
    pub fn is_made_up(&self, id: ColumnId) -> Cond {
        if let Inside::Fields(_) = self[id].inside {
            return self.has(id, &marker(0));
        }
        let is_not = |pick: &Pick| match pick.cell() {
            Some(value) => is_value(id, value).negated(),
            None => Cond::test(id, Test::Present),
        };
        all(self[id].values.valid.keys().map(is_not))
    }

    /// The values that the variable has as options, the markers aside.
    pub fn listed(&self, id: ColumnId) -> Branches {
        let values = self[id].values.valid.keys().filter_map(Pick::cell);
        let values = values.filter(|value| value.get(MARKER).is_none());
        values.map(|it| (is_value(id, it), Holder::Known(Rc::new(it.clone())))).collect()
    }

    fn has(&self, id: ColumnId, marker: &Value) -> Cond {
        if self[id].values.valid.len() == 1 { Cond::TRUE } else { is_value(id, marker) }
    }

    /// Whether a test for this value is false for whatever is made up.
    pub fn can_tell(&self, id: ColumnId, value: &Value) -> bool {
        let Variable { field, values, inside, .. } = &self[id];
        matches!(inside, Inside::Nothing)
            || values.valid.contains_key(&Pick::Value(value.clone()))
            || !allows(field, value)
    }

    pub fn wanted(&self, id: ColumnId) -> &Pick {
        &self[id].wanted
    }

    pub fn wanted_cells(&self) -> Vec<Option<&Value>> {
        self.all.iter().map(|variable| variable.wanted.cell()).collect()
    }

    pub fn space(&self, id: ColumnId) -> Space {
        Space::new(&self[id].column, &self[id].values, &self[id].mentions)
    }

    pub fn to_model(&self) -> (Model, Vec<Values>, Vec<Mentions>) {
        let columns = self.all.iter().map(|it| it.column.clone()).collect();
        let definitions = self.spaces.model.definitions.clone();
        let (values, mentions) =
            self.all.iter().map(|it| (it.values.clone(), it.mentions.clone())).unzip();
        (Model { columns, definitions, ..Model::default() }, values, mentions)
    }

    pub fn longest_list(&self, point: &Pins) -> usize {
        let lists = point.iter().filter(|(id, _)| matches!(self[**id].inside, Inside::Items(_)));
        lists.filter_map(|(_, pick)| pick.cell()?.length()).max().unwrap_or(0)
    }

    /// The real value that a variable has at a point.
    pub fn assemble(&self, id: ColumnId, point: &Pins) -> Option<Pick> {
        let Variable { field, values, base, inside, wanted, .. } = &self[id];
        let pick = point.get(&id).unwrap_or(wanted);
        let marker = pick.cell().and_then(|it| usize::try_from(it.get(MARKER)?.as_i64()?).ok());
        Some(Pick::Value(match (inside, &field.form, marker) {
            (Inside::Alternatives(all), _, Some(at)) => return self.assemble(all[at], point),
            (Inside::Fields(read), Form::Object(fields), Some(_)) => {
                let mut entries = base.as_ref()?.entries().to_vec();
                for (key, variable) in read {
                    entries.retain(|(name, _)| **name != **key);
                    let value = self.assemble(*variable, point)?.cell().cloned();
                    entries.extend(value.map(|value| (key.to_string(), value)));
                }
                let position = |key: &str| fields.iter().position(|field| field.name == key);
                entries.sort_by_key(|(key, _)| position(key).unwrap_or(fields.len()));
                Value::Object(entries)
            }
            (Inside::Items(items), Form::Array(form), _) if !values.valid.contains_key(pick) => {
                let length = pick.cell()?.length()?;
                match (items, base) {
                    (Some(items), _) => self.assemble_list(items, length, point)?,
                    (None, Some(base)) if base.length() == Some(length) => base.clone(),
                    (None, _) => array_of(form, length, Vec::new(), &[])?,
                }
            }
            _ => return Some(pick.clone()),
        }))
    }

    fn assemble_list(
        &self,
        Items { heads, rest }: &Items,
        length: usize,
        point: &Pins,
    ) -> Option<Value> {
        let item = |at: usize| {
            let later = rest
                .as_ref()
                .map(|(middle, last)| if at + 1 == length { last } else { &middle[0] });
            self.assemble(*heads.get(at).or(later)?, point)?.cell().cloned()
        };
        (0..length).map(item).collect::<Option<_>>().map(Value::Array)
    }
}

/// The only key of a marker. A spec's own names are never blank.
const MARKER: &str = " ";

fn marker(number: usize) -> Value {
    Value::object([(MARKER, Value::number(number))])
}

fn blank_list(form: &ArrayForm) -> ArrayForm {
    let items = Arc::new(Field { valid: [marker(0)].into(), ..Field::default() });
    let max_items = Some(form.max_items.map_or(LONGEST_LIST, |max| max.min(LONGEST_LIST)));
    ArrayForm { min_items: form.min_items, max_items, is_unique: false, prefix: Vec::new(), items }
}

/// Closes the open sides of a range of dates, since the search by bounds proves nothing over those.
fn within_calendar(field: &Arc<Field>) -> Arc<Field> {
    let mut field = field.clone();
    if matches!(field.ty(), Type::Moment(Scale::Date | Scale::DateTime(_)))
        && let Form::Ranges(ranges) = &mut Arc::make_mut(&mut field).form
    {
        let [first, end] = CALENDAR.map(|day| Decimal::from(day * DAY / ranges.scale.seconds()));
        for interval in &mut ranges.intervals {
            interval.low.get_or_insert(Bound { at: first, is_exclusive: false });
            interval.high.get_or_insert(Bound { at: end, is_exclusive: true });
        }
    }
    field
}

fn is_value(id: ColumnId, value: &Value) -> Cond {
    match value {
        Value::Null => Cond::test(id, Test::IsNull),
        _ => Cond::test(id, Test::OneOf(vec![value.clone()], Type::Mixed)).surely(),
    }
}

/// Leaves out what is settled.
pub(super) fn all(parts: impl IntoIterator<Item = Cond>) -> Cond {
    let mut parts: Vec<Cond> = parts.into_iter().filter(|part| *part != Cond::TRUE).collect();
    match parts.len() {
        _ if parts.contains(&Cond::FALSE) => Cond::FALSE,
        0 => Cond::TRUE,
        1 => parts.remove(0),
        _ => Cond::All(parts),
    }
}

/// Takes each branch apart in turn.
pub(super) fn flat_map<T, U>(
    branches: Branches<T>,
    mut split: impl FnMut(T) -> Branches<U>,
) -> Branches<U> {
    let mut all_branches = Vec::new();
    for (outer, whole) in branches {
        let parts = split(whole).into_iter().map(|(own, it)| (all([outer.clone(), own]), it));
        all_branches.extend(parts.filter(|(when, _)| *when != Cond::FALSE));
    }
    all_branches
}
