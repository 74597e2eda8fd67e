//! Lays nested columns out in one list, and checks their formulas, their `when`s and the `let`.

use std::sync::Arc;

use super::Reader;
use super::contents::Possible;
use super::draft::Draft;
use super::expressions::Expressions;
use super::terms::{self, Pending};
use crate::error::Source;
use crate::expr::{
    ColumnId, Cond, Named, Precision, Predicate, Scope, Symbol, Synonyms, Term, Test, Type,
};
use crate::judge::allows;
use crate::model::{Column, Field, Form, Formula, Kind, MAX_COLUMNS};
use crate::read::Node;
use crate::value::Value;

#[derive(Default)]
struct Layout<'a> {
    columns: Vec<Column>,
    scope: Scope,
    whens: Vec<(ColumnId, &'a Node)>,
    formulas: Vec<(ColumnId, &'a Node)>,
}

pub(super) fn flatten(
    drafts: Vec<Draft>,
    lets: Option<&Node>,
    definitions: &[Arc<Field>],
    synonyms: &Synonyms,
    source: &Source,
    reader: &mut Reader,
) -> (Vec<Column>, Scope) {
    let mut layout = Layout::default();
    layout.scope.synonyms.clone_from(synonyms);
    for field in definitions.iter().cloned() {
        let name = field.name.clone();
        let accepts = move |value: &Value| allows(&field, value);
        layout.scope.definitions.insert(name, Predicate::remembering(accepts));
    }
    for draft in drafts {
        layout.add(draft, None, reader);
    }
    reader.notes.check_count(
        layout.columns.iter().map(|column| column.field.span),
        MAX_COLUMNS,
        |count| format!("there are {count} columns"),
        "split the spec, or leave out columns that do not interact",
    );
    layout.derive(lets, source, reader);
    let Layout { mut columns, scope, whens, .. } = layout;
    for (id, node) in whens {
        let expressions = Expressions { scope: &scope, source };
        let when = expressions.condition(reader, node, within(&columns, id));
        if when.as_ref().is_some_and(|when| when.columns.contains(&id)) {
            let hint = "`when` says whether the column is there; limit its values under `values` or `rules`";
            reader.notes.error(node.span, "this `when` reads its own column", hint);
        }
        columns[id.0].when = when;
    }
    (columns, scope)
}

/// The path of the object that the column is a field of.
fn within(columns: &[Column], id: ColumnId) -> &str {
    columns[id.0].parent.map_or("", |parent| &columns[parent.0].path)
}

impl<'a> Layout<'a> {
    fn add(&mut self, draft: Draft<'a>, parent: Option<ColumnId>, reader: &mut Reader) {
        let (id, field) = (ColumnId(self.columns.len()), draft.field);
        let path = match parent {
            Some(parent) => format!("{}.{}", self.columns[parent.0].path, field.name),
            None => field.name.clone(),
        };
        if self.scope.symbols.contains_key(&path) {
            return reader.notes.error(
                field.span,
                format!("two columns have the path `{path}`"),
                "rename one",
            );
        }
        let ty = field.ty();
        if matches!(field.form, Form::Object(_))
            && (!field.keys.allows_anything() || !field.excluded.is_empty())
        {
            let message = "an object whose fields combine cannot have `not` or limits on its keys";
            reader.notes.error(
                field.span,
                message,
                "use `rules`, or put the object inside `anyOf`",
            );
        }
        let is_category = field.is_category();
        let category =
            is_category.then(|| field.valid.iter().chain(&field.invalid).cloned().collect());
        let contents = Possible::of(&field);
        let symbol =
            Symbol { ty, category, contents, formula: None, has_mistake: draft.has_mistake };
        self.scope.symbols.insert(path.clone(), symbol);
        self.whens.extend(draft.when.map(|node| (id, node)));
        self.formulas.extend(draft.formula.map(|node| (id, node)));
        if let Some(parent) = parent {
            self.columns[parent.0].children.push(id);
        }
        self.columns.push(Column {
            field,
            path,
            parent,
            children: Vec::new(),
            ty,
            when: None,
            formula: None,
        });
        for child in draft.children {
            self.add(child, Some(id), reader);
        }
    }

    /// Checks each formula and each term of the `let` after the ones that it reads.
    fn derive(&mut self, lets: Option<&Node>, source: &Source, reader: &mut Reader) {
        let lets = terms::declare(lets, &mut self.scope, reader);
        let formulas = self.formulas.iter().map(|&(id, node)| (Named::Column(id), node));
        let pending = |(named, node)| {
            let object = if let Named::Column(id) = named { within(&self.columns, id) } else { "" };
            let reads = Expressions { scope: &self.scope, source }.named_in(node, object);
            Pending { named, node, reads }
        };
        let (ordered, stuck) = terms::in_order(formulas.chain(lets).map(pending).collect());
        for Pending { named, node, .. } in ordered {
            let expressions = Expressions { scope: &self.scope, source };
            match named {
                Named::Let(at) => self.scope.lets[at] = expressions.named_term(reader, node),
                Named::Column(id) => {
                    match expressions.formula(reader, node, within(&self.columns, id)) {
                        Some(formula) => self.set_formula(id, formula),
                        None => self.scope.symbols[id.0].has_mistake = true,
                    }
                }
            }
        }
        terms::note_circles(&stuck, &self.scope, reader);
        for Pending { named, .. } in stuck {
            if let Named::Column(id) = named {
                self.scope.symbols[id.0].has_mistake = true;
            }
        }
    }

    fn set_formula(&mut self, id: ColumnId, formula: Formula) {
        let is_conditional = self.whens.iter().any(|&(other, _)| other == id);
        let column = &mut self.columns[id.0];
        column.ty = match (formula.ty, column.field.kind) {
            (Type::Number(_), Some(Kind::Decimal)) => Type::Number(Precision::Decimal),
            (ty, _) => ty,
        };
        let field = &column.field;
        let mut term = formula.term.clone();
        // Where the column is absent or holds a listed value, that is what expressions must see.
        let may_lapse =
            field.optional.is_some() || field.nullable.is_some() || !field.valid.is_empty();
        if is_conditional || may_lapse || column.parent.is_some() {
            let listed =
                Cond::test(id, Test::OneOf(field.valid.iter().cloned().collect(), Type::Mixed));
            term = Term::If(listed.negated().surely(), Box::new([term, Term::Column(id)]));
        }
        let symbol = &mut self.scope.symbols[id.0];
        (symbol.ty, symbol.formula) = (column.ty, Some(term));
        column.formula = Some(formula);
        if column.field.kind.is_none() && matches!(column.ty, Type::Number(_)) {
            let field = Arc::make_mut(&mut column.field);
            (field.kind, field.is_kind_inferred) = (Some(Kind::Number), true);
            self.update_objects_around(id);
        }
    }

    /// An object holds its own copy of each field, which must follow a change to the column's.
    fn update_objects_around(&mut self, id: ColumnId) {
        let Some(parent) = self.columns[id.0].parent else { return };
        let changed = self.columns[id.0].field.clone();
        if let Form::Object(fields) = &mut Arc::make_mut(&mut self.columns[parent.0].field).form
            && let Some(field) = fields.iter_mut().find(|field| field.name == changed.name)
        {
            *field = changed;
        }
        self.update_objects_around(parent);
    }
}
