//! The walk through a function, with what is known of each variable and of the way so far.

use casewise::Value;
use indexmap::IndexMap;
use itertools::Itertools;

use super::builtins;
use super::cond::Cond;
use super::findings::Findings;
use super::known::{Items, Known, arithmetic, compare, contains, is_null};
use super::reads;
use super::term::{Rank, Sort, Term};
use crate::module::{Function, Language, Module};
use crate::shape::Form;
use crate::tree::{Kind, Node, Operator, SELF, Span, is_among, is_of_self};

/// Calls are followed each time that they are made, which may multiply. This many nodes end it.
const MOST_STEPS: usize = 50_000;
const DEEPEST_CALL: usize = 6;

/// The most entries of a constant table that become a chain of `if`s.
const MOST_ENTRIES: usize = 12;

type Variables<'m> = IndexMap<String, Known<'m>>;

/// A call that is being followed.
struct Frame<'m> {
    /// That of its body.
    id: usize,
    /// The length of the path when it was made.
    base: usize,
    returns: Vec<(Cond, Known<'m>)>,
    may_throw: bool,
}

/// Where one way through a choice ends.
struct Branch<'m> {
    /// When it gets there at all, without a `return` or a `throw`.
    goes_on: Cond,
    variables: Variables<'m>,
    value: Known<'m>,
}

pub struct Walker<'m> {
    module: &'m Module,
    function: &'m Function,
    findings: Findings,
    variables: Variables<'m>,
    /// All that holds here. It ends in `Always(false)` after a `return`.
    path: Vec<Cond>,
    frames: Vec<Frame<'m>>,
    entered: Vec<&'m Function>,
    /// The terms are about any item of a list, so they can have no name, and are no boundaries.
    is_about_items: bool,
    steps: usize,
}

impl<'m> Walker<'m> {
    pub fn new(module: &'m Module, function: &'m Function, findings: Findings) -> Self {
        Walker {
            module,
            function,
            findings,
            variables: IndexMap::new(),
            path: Vec::new(),
            frames: Vec::new(),
            entered: Vec::new(),
            is_about_items: false,
            steps: 0,
        }
    }

    /// `reached` are functions that a call may get to in ways that this walk cannot follow.
    pub fn finish(mut self, reached: impl Iterator<Item = &'m Function>) -> Findings {
        self.entered.extend(reached);
        let all = self.entered.iter().flat_map(|function| reads::conditions(&function.body));
        let left = all.filter(|span| !self.findings.followed.contains(span)).unique();
        self.findings.unfollowed = left.sorted_by_key(|span| span.start).collect();
        self.findings
    }

    pub fn set(&mut self, variable: &str, known: Known<'m>) {
        let known = match known {
            Known::Term(term)
                if term.value.is_none() && term.shape.is_none() && !self.is_about_items =>
            {
                let is_name = self.findings.lets.contains_key(&term.text);
                Known::Term(if is_name { term } else { self.findings.named(variable, term) })
            }
            other => other,
        };
        self.variables.insert(variable.into(), known);
    }

    fn forget(&mut self, variables: impl IntoIterator<Item = String>) {
        self.variables.extend(variables.into_iter().map(|name| (name, Known::Unknown)));
    }

    /// Follows a call of one of the file's functions. It shares only `self` with its caller.
    pub fn enter(&mut self, function: &'m Function, arguments: Vec<Known<'m>>) -> Known<'m> {
        if !self.entered.iter().any(|other| other.span == function.span) {
            self.entered.push(function);
        }
        let outer: Vec<_> = self.variables.extract_if(.., |name, _| !is_of_self(name)).collect();
        let caller = std::mem::replace(&mut self.function, function);
        for (parameter, known) in function.parameters.iter().zip(arguments) {
            self.set(&parameter.name, known);
        }
        let result = self.run(&function.body);
        self.function = caller;
        self.variables.retain(|name, _| is_of_self(name));
        self.variables.extend(outer);
        result
    }

    fn apply(&mut self, lambda: &'m Node, arguments: &[Known<'m>]) -> Known<'m> {
        let outer = self.variables.clone();
        for (at, target) in lambda.parts[0].parts.iter().enumerate() {
            self.bind(target, arguments.get(at).cloned().unwrap_or_default());
        }
        let result = self.run(&lambda.parts[1]);
        self.variables = outer;
        self.forget(reads::changed(&lambda.parts[1]));
        result
    }

    fn run(&mut self, body: &'m Node) -> Known<'m> {
        let (id, base) = (body.id(), self.path.len());
        if self.frames.len() > DEEPEST_CALL || self.frames.iter().any(|frame| frame.id == id) {
            self.note_risk();
            return Known::Unknown;
        }
        self.frames.push(Frame { id, base, returns: Vec::new(), may_throw: false });
        let last = self.visit(body);
        self.leave(last);
        self.path.truncate(base);
        let Some(Frame { mut returns, may_throw, .. }) = self.frames.pop() else {
            return Known::Unknown;
        };
        returns.retain(|(way, _)| *way != Cond::Always(false));
        if returns.len() > 1 {
            // Only the last way's changes to `self` would be left.
            self.forget(reads::changed(body).into_iter().filter(|name| name.contains('.')));
        }
        if may_throw {
            self.path.push(Cond::any(returns.iter().map(|(way, _)| way.clone())));
            self.frames.last_mut().into_iter().for_each(|caller| caller.may_throw = true);
        }
        let last = returns.pop().map(|(_, value)| value).unwrap_or_default();
        returns.into_iter().rev().fold(last, |later, (way, value)| value.or_else(&way, later))
    }

    fn leave(&mut self, value: Known<'m>) {
        if let Some(frame) = self.frames.last_mut() {
            frame.returns.push((Cond::all(self.path[frame.base..].iter().cloned()), value));
        }
        self.path.push(Cond::Always(false));
    }

    fn note_risk(&mut self) {
        if !self.is_about_items {
            self.findings.risks.push(Cond::All(self.path.clone()));
        }
    }

    fn is_heard(&self) -> bool {
        !self.is_about_items && !self.path.contains(&Cond::Always(false))
    }

    fn add_boundary(&mut self, cond: &Cond, span: &Span) {
        if self.is_heard() {
            self.findings.add(cond, &self.path, span);
        }
    }

    /// The node as a condition, or as a part of one.
    fn condition(&mut self, node: &'m Node) -> (Cond, Known<'m>) {
        let known = match node.kind {
            Kind::Block => self.block(&node.parts, Self::evaluate),
            _ => self.evaluate(node),
        };
        let cond = known.truth(self.module.language);
        self.note_followed(&cond, &node.span);
        (cond, known)
    }

    fn note_followed(&mut self, cond: &Cond, span: &Span) {
        if cond.is_exact()
            && !matches!(cond, Cond::Always(_))
            && self.is_heard()
            && !self.findings.is_full()
        {
            self.findings.followed.insert(span.clone());
        }
    }

    /// The node as a whole condition, which is a boundary.
    fn decide(&mut self, node: &'m Node) -> Cond {
        let (cond, _) = self.condition(node);
        self.add_boundary(&cond, &node.span);
        cond
    }

    /// The node as a value. A comparison is a boundary there too.
    fn visit(&mut self, node: &'m Node) -> Known<'m> {
        let known = self.evaluate(node);
        if let (Known::Truth(cond), Kind::Binary(_) | Kind::Not | Kind::Call) = (&known, &node.kind)
        {
            self.note_followed(cond, &node.span);
            self.add_boundary(cond, &node.span);
        }
        known
    }

    fn visit_all(&mut self, nodes: impl IntoIterator<Item = &'m Node>) -> Vec<Known<'m>> {
        nodes.into_iter().map(|node| self.visit(node)).collect()
    }

    fn evaluate(&mut self, node: &'m Node) -> Known<'m> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Known::Unknown;
        }
        let parts = &node.parts;
        match &node.kind {
            Kind::Literal(value) => return Known::constant(value.clone()),
            Kind::Pattern(pattern) => return Known::Pattern(pattern.clone()),
            Kind::Name(_) | Kind::Field(_) => return self.read(node),
            Kind::Index => {
                let (whole, key) = (self.visit(&parts[0]), self.visit(&parts[1]));
                return self.look_up(&whole, &key, None, &node.span);
            }
            Kind::Call => return self.call(node),
            Kind::Not => return Known::Truth(self.condition(&parts[0]).0.negated()),
            Kind::Negate => {
                let (zero, operand) = (Term::constant(0.into()), self.visit(&parts[0]));
                return operand
                    .number()
                    .and_then(|it| arithmetic(Operator::Subtract, &zero, it, self.module.language))
                    .into();
            }
            Kind::Binary(operator) if operator.is_logic() => return self.logic(*operator, node),
            Kind::Binary(operator) => return self.binary(*operator, node),
            Kind::List => return Known::Parts(self.visit_all(parts)),
            Kind::Map if let Some(table) = self.module.value(node) => {
                return Known::constant(table);
            }
            Kind::Choice => return self.choice(parts),
            Kind::Block => return self.block(parts, Self::visit),
            Kind::Assign | Kind::Let => {
                let known = self.visit(&parts[1]);
                self.bind(&parts[0], known.clone());
                return known;
            }
            Kind::For => self.for_loop(node),
            Kind::While => {
                let starts = self.decide(&parts[0]);
                self.repeat(node, starts, |walker| {
                    walker.note_risk();
                    walker.visit(&parts[1]);
                });
            }
            Kind::Lambda => return Known::Closure(node),
            Kind::Try => self.attempt(node),
            Kind::Return => {
                let value = self
                    .visit_all(parts)
                    .pop()
                    .unwrap_or_else(|| Known::Term(Term::constant(Value::Null)));
                self.leave(value);
            }
            Kind::Throw => {
                self.frames.last_mut().into_iter().for_each(|frame| frame.may_throw = true);
                self.path.push(Cond::Always(false));
            }
            Kind::Jump => self.path.push(Cond::Always(false)),
            _ => drop(self.visit_all(parts)),
        }
        Known::Unknown
    }

    fn block(
        &mut self,
        statements: &'m [Node],
        visit: fn(&mut Self, &'m Node) -> Known<'m>,
    ) -> Known<'m> {
        let (mut hidden, mut last) = (Variables::new(), Known::Unknown);
        for statement in statements {
            if statement.kind == Kind::Let {
                for name in statement.parts[0].variables() {
                    hidden.extend(
                        self.variables
                            .get(&name)
                            .filter(|_| !hidden.contains_key(&name))
                            .cloned()
                            .map(|it| (name, it)),
                    );
                }
            }
            last = visit(self, statement);
            if let Known::Truth(cond) = &last {
                self.note_followed(cond, &statement.span);
            }
        }
        self.variables.extend(hidden);
        last
    }

    fn bind(&mut self, target: &'m Node, known: Known<'m>) {
        match (&target.kind, target.variable()) {
            (Kind::List, _) => {
                // What comes after `*rest` has no known position.
                let has_rest = target.parts.iter().any(|part| {
                    matches!(part.kind, Kind::Other | Kind::Call) && !part.parts.is_empty()
                });
                for (at, part) in (0..).zip(&target.parts) {
                    match &part.kind {
                        Kind::Named(name) => self.bind(
                            &part.parts[0],
                            known.term().and_then(|it| it.field(name)).into(),
                        ),
                        _ => self.bind(part, if has_rest { Known::Unknown } else { known.at(at) }),
                    }
                }
            }
            (_, Some(name)) if target.path().as_ref() == Some(&name) => self.set(&name, known),
            _ => self.forget(target.variables()),
        }
    }

    fn read(&mut self, node: &'m Node) -> Known<'m> {
        let path = node.path().unwrap_or_default();
        if let Some(known) = self.variables.get(&path) {
            return known.clone();
        }
        if let Some(definition) = self.module.constant(node, self.function.owner.as_deref()) {
            return self.constant(&path, definition);
        }
        let Kind::Field(name) = &node.kind else { return Known::Unknown };
        let owner = self.visit(&node.parts[0]);
        let Some(term) = owner.term() else { return Known::Unknown };
        match (term.sort, term.value.as_ref().and_then(|table| table.get(name))) {
            (_, Some(entry)) => Known::constant(entry.clone()),
            (Sort::Date, _) => builtins::call(name, &[owner], self.module.language).0,
            (Sort::Other, _) if name == "days" && term.rank == Rank::Sum => {
                Known::Term(Term { sort: Sort::Whole, ..term.clone() })
            }
            _ => self.field(term, name).into(),
        }
    }

    /// A class is made from its constructor's arguments, which its attributes need not keep.
    fn field(&self, owner: &Term<'m>, name: &str) -> Option<Term<'m>> {
        let class = owner.shape?.class.as_deref().and_then(|class| class.split("::").next());
        let Some(new) = class.and_then(|class| self.module.constructor(class)) else {
            return owner.field(name);
        };
        let own = Some(format!("{SELF}.{name}"));
        let setting = new
            .body
            .descendants()
            .filter(|it| it.kind == Kind::Assign && it.parts[0].path() == own);
        owner.field(setting.exactly_one().ok()?.parts[1].name()?)
    }

    fn constant(&mut self, path: &str, definition: &'m Node) -> Known<'m> {
        match self.module.value(definition) {
            Some(number @ Value::Number(_)) if !path.contains('.') => {
                Known::Term(self.findings.named(path, Term::constant(number)))
            }
            Some(value) => Known::constant(value),
            None if self.frames.iter().any(|frame| frame.id == definition.id()) => Known::Unknown,
            None => {
                let outer = std::mem::take(&mut self.variables);
                let known = self.run(definition);
                self.variables = outer;
                known
            }
        }
    }

    /// `whole[key]`. In a constant table, which keys there are is a boundary.
    fn look_up(
        &mut self,
        whole: &Known<'m>,
        key: &Known<'m>,
        default: Option<&Known<'m>>,
        span: &Span,
    ) -> Known<'m> {
        let Some(term) = key.term() else { return Known::Unknown };
        if let Some(Value::Object(entries)) =
            whole.value().filter(|it| matches!(it, Value::Object(all) if !all.is_empty()))
        {
            self.add_boundary(&contains(whole, key), span);
            let mut arms =
                entries.into_iter().rev().map(|(own, value)| (own, Known::constant(value)));
            let Some(last) = default
                .cloned()
                .or_else(|| arms.next().map(|it| it.1))
                .filter(|_| arms.len() <= MOST_ENTRIES)
            else {
                return Known::Unknown;
            };
            let choose = |later, (own, value): (String, Known<'m>)| {
                value.or_else(&compare(Operator::Equal, key, &Known::constant(own)), later)
            };
            return match (arms.fold(last, choose), contains(whole, key)) {
                (Known::Term(found), is_there @ Cond::Atom(_)) if default.is_none() => {
                    Known::Term(found.needing(is_there.text(false)))
                }
                (found, _) => found,
            };
        }
        let is_last =
            whole.length().term().is_some_and(|length| term.text == format!("{} - 1", length.text));
        match (term.as_i64(), term.as_str(), whole.term()) {
            _ if default.is_some() => Known::Unknown,
            (Some(at), ..) if at >= 0 || self.module.language == Language::Python => whole.at(at),
            (_, Some(name), Some(record)) => record.field(name).into(),
            _ if is_last => whole.at(-1),
            _ => Known::Unknown,
        }
    }

    /// The right side runs only where the left leaves the result open.
    fn logic(&mut self, operator: Operator, node: &'m Node) -> Known<'m> {
        let (left, first) = self.condition(&node.parts[0]);
        let base = self.path.len();
        self.path.push(if operator == Operator::And {
            left.clone()
        } else {
            left.clone().negated()
        });
        let (right, second) = self.condition(&node.parts[1]);
        self.path.truncate(base);
        if operator == Operator::Or && is_empty_fallback(&first, &second) {
            self.add_boundary(&left, &node.span);
            return first;
        }
        // As in `count or 1`, which is a number.
        if operator == Operator::Or
            && second.term().is_some_and(|it| it.value.is_some() && it.sort != Sort::Bool)
        {
            self.add_boundary(&left, &node.span);
            return first.or_else(&left, second);
        }
        Known::Truth(if operator == Operator::And {
            Cond::all([left, right])
        } else {
            Cond::any([left, right])
        })
    }

    fn binary(&mut self, operator: Operator, node: &'m Node) -> Known<'m> {
        let (left, right) = (self.visit(&node.parts[0]), self.visit(&node.parts[1]));
        match (operator, left.term(), right.term()) {
            (Operator::In, ..) => Known::Truth(self.contains(&node.parts[1], &right, &left)),
            _ if operator.is_comparison() => Known::Truth(compare(operator, &left, &right)),
            (Operator::OrElse, ..) if is_empty_fallback(&left, &right) => left,
            (Operator::OrElse, Some(term), _) => right.or_else(&is_null(term), left.clone()),
            (Operator::Subtract, Some(a), Some(b))
                if a.sort == Sort::Date && b.sort == Sort::Date =>
            {
                Known::Term(Term::new(
                    format!("{} - {}", a.text, b.text),
                    Rank::Sum,
                    Sort::Other,
                    &[a, b],
                ))
            }
            (_, Some(a), Some(b)) => arithmetic(operator, a, b, self.module.language).into(),
            _ => Known::Unknown,
        }
    }

    fn contains(&mut self, node: &'m Node, whole: &Known<'m>, part: &Known<'m>) -> Cond {
        let Some((start, below, end)) = self.range(node) else { return contains(whole, part) };
        Cond::all([compare(Operator::AtMost, &start, part), compare(below, part, &end)])
    }

    /// The start of a range that goes up by ones, how a number in it relates to its end, and that end.
    fn range(&mut self, node: &'m Node) -> Option<(Known<'m>, Operator, Known<'m>)> {
        let (name, bounds) = node.as_call()?;
        let below = match name {
            "range" => Operator::Less,
            "range_inclusive" => Operator::AtMost,
            _ => return None,
        };
        match self.visit_all(bounds)[..] {
            [ref end] => Some((Known::constant(0), below, end.clone())),
            [ref start, ref end] => Some((start.clone(), below, end.clone())),
            _ => None,
        }
    }

    fn branch(&mut self, body: Option<&'m Node>) -> Branch<'m> {
        let (base, before) = (self.path.len(), self.variables.clone());
        let value = body.map(|body| self.visit(body)).unwrap_or_default();
        let goes_on = Cond::all(self.path.split_off(base));
        Branch { goes_on, variables: std::mem::replace(&mut self.variables, before), value }
    }

    fn choice(&mut self, parts: &'m [Node]) -> Known<'m> {
        let (base, mut arms) = (self.path.len(), Vec::new());
        for arm in parts.chunks_exact(2) {
            let cond = self.decide(&arm[0]);
            self.path.push(cond.clone());
            arms.push((cond.clone(), self.branch(Some(&arm[1]))));
            self.path.pop();
            self.path.push(cond.negated());
        }
        let last = self.branch(parts.chunks_exact(2).remainder().first());
        self.path.truncate(base);
        let joined =
            arms.into_iter().rev().fold(last, |later, (cond, own)| join(&cond, own, later));
        self.path.push(joined.goes_on);
        for (name, known) in joined.variables {
            match known.term().is_some_and(|term| term.rank == Rank::Choice) {
                true => self.set(&name, known),
                false => drop(self.variables.insert(name, known)),
            }
        }
        joined.value
    }

    /// The code after it goes on from the body if each handler returns or throws. Otherwise the
    /// body may have stopped anywhere, and nothing is known to hold.
    fn attempt(&mut self, node: &'m Node) {
        let Some((body, handlers)) = node.parts.split_first() else { return };
        let (base, mut is_resumed) = (self.path.len(), false);
        let whole = self.branch(Some(body));
        self.forget(reads::changed(body));
        self.path.push(Cond::Unknown);
        for handler in handlers {
            is_resumed |= self.branch(Some(handler)).goes_on != Cond::Always(false);
            self.forget(reads::changed(handler));
        }
        if !is_resumed {
            self.path.truncate(base);
            self.path.push(whole.goes_on);
            self.variables = whole.variables;
        }
    }

    /// Takes a loop's first round. After it, whatever any round changes is unknown.
    fn repeat(&mut self, cycle: &'m Node, starts: Cond, round: impl FnOnce(&mut Self)) {
        let (base, before) = (self.path.len(), self.variables.clone());
        self.path.push(starts);
        round(self);
        self.path.truncate(base);
        self.variables = before;
        self.forget(reads::changed(cycle));
        if reads::has(cycle, &Kind::Return) {
            self.frames
                .last_mut()
                .into_iter()
                .for_each(|frame| frame.returns.push((Cond::Unknown, Known::Unknown)));
            self.path.push(Cond::Unknown);
        }
    }

    /// When there is a first item, and that item.
    fn first(&mut self, over: &'m Node) -> (Cond, Known<'m>, Known<'m>) {
        if let Some((start, below, end)) = self.range(over) {
            return (compare(below, &start, &end), start, Known::Unknown);
        }
        if let Some(("enumerate", [inner])) =
            over.as_call().as_ref().map(|(name, all)| (*name, &all[..]))
        {
            let (starts, item, _) = self.first(inner);
            return (starts, Known::Parts(vec![Known::constant(0), item]), Known::Unknown);
        }
        let whole = self.visit(over);
        let (starts, item) = first_of(&whole);
        (starts, item, whole)
    }

    fn for_loop(&mut self, cycle: &'m Node) {
        let [target, over, body] = &cycle.parts[..] else { return };
        let (starts, item, whole) = self.first(over);
        self.note_risk();
        let items = whole.items().filter(|_| !reads::has(body, &Kind::Jump));
        let summary = items.and_then(|items| self.summarize(target, items, body));
        self.repeat(cycle, starts, |walker| {
            walker.bind(target, item);
            walker.visit(body);
        });
        if let Some(Branch { goes_on, variables, .. }) = summary {
            self.path.push(goes_on);
            variables.into_iter().for_each(|(name, total)| self.set(&name, total));
        }
    }

    /// The totals that a loop over a list adds up, and what each item must meet for it to go on.
    fn summarize(
        &mut self,
        target: &'m Node,
        items: Items<'m>,
        body: &'m Node,
    ) -> Option<Branch<'m>> {
        let (before, changed) = (self.variables.clone(), reads::changed(body));
        let totals =
            changed.iter().filter(|name| reads::only_adds_to(body, name)).cloned().collect_vec();
        let round = self.about_items(|walker| {
            walker.forget(changed);
            totals.iter().for_each(|name| walker.set(name, Known::constant(0)));
            walker.bind(target, items.item.clone());
            walker.branch(Some(body))
        })?;
        let language = self.module.language;
        let total = |name: &String| {
            let sum = Items { item: round.variables.get(name)?.clone(), ..items.clone() }.sum()?;
            Some((
                name.clone(),
                arithmetic(Operator::Add, before.get(name)?.number()?, &sum, language).into(),
            ))
        };
        let each = Cond::any([items.keep.clone().negated(), round.goes_on.assumed(true)]);
        let goes_on = items
            .over("all", &each)
            .map_or(Cond::Always(true), |all| Known::Term(all).truth(language));
        Some(Branch {
            goes_on,
            variables: totals.iter().filter_map(total).collect(),
            value: Known::Unknown,
        })
    }

    /// Follows code for any one item of a list, and leaves no trace.
    fn about_items<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if std::mem::replace(&mut self.is_about_items, true) {
            return None;
        }
        let (base, before) = (self.path.len(), self.variables.clone());
        let returns = self.frames.last().map_or(0, |frame| frame.returns.len());
        let result = follow(self);
        self.frames.last_mut().into_iter().for_each(|frame| frame.returns.truncate(returns));
        self.path.truncate(base);
        (self.variables, self.is_about_items) = (before, false);
        Some(result)
    }

    fn call(&mut self, node: &'m Node) -> Known<'m> {
        let Some((callee, arguments)) = node.parts.split_first() else { return Known::Unknown };
        if let Some(Known::Closure(lambda)) =
            callee.name().and_then(|name| self.variables.get(name)).cloned()
        {
            let arguments = self.visit_all(arguments);
            return self.apply(lambda, &arguments);
        }
        if let Some(function) = self.module.function(callee, self.function) {
            let given = function.arguments(arguments).into_iter().zip(&function.parameters);
            let given = given.map(|(given, parameter)| given.or(parameter.default.as_ref()));
            let arguments =
                given.map(|it| it.map(|it| self.visit(it)).unwrap_or_default()).collect();
            return self.enter(function, arguments);
        }
        let Some((name, operands)) = node.as_call() else {
            self.visit_all(&node.parts);
            return Known::Unknown;
        };
        let known = self.visit_all(operands.iter().copied());
        match (name, &known[..]) {
            ("contains", [whole, part]) => {
                return Known::Truth(self.contains(operands[0], whole, part));
            }
            ("isinstance", [Known::Term(value), _]) => {
                let types = type_names(operands[1]);
                return builtins::has_type(value, &types).map(Known::Truth).unwrap_or_default();
            }
            ("get", [whole, key, rest @ ..]) if rest.len() == 1 || whole.value().is_none() => {
                return self.look_up(whole, key, rest.first(), &node.span);
            }
            (_, [whole, ..])
                if let Some(at) = known.iter().position(|it| matches!(it, Known::Closure(_))) =>
            {
                let Known::Closure(lambda) = known[at] else { return Known::Unknown };
                let start = known.iter().skip(1).find(|it| it.term().is_some());
                return self.each(name, whole, lambda, start);
            }
            _ if builtins::is_mutating(name) => {
                self.forget(operands.first().and_then(|it| it.variable()))
            }
            _ => {}
        }
        let (result, bends) = builtins::call(name, &known, self.module.language);
        bends.iter().for_each(|bend| self.add_boundary(bend, &node.span));
        result
    }

    /// A call that runs a function on each item, such as `map`. `start` is that of a `reduce`.
    fn each(
        &mut self,
        name: &str,
        whole: &Known<'m>,
        lambda: &'m Node,
        start: Option<&Known<'m>>,
    ) -> Known<'m> {
        let (language, is_fold) = (self.module.language, is_among(name, "fold reduce"));
        let arguments = |first: Known<'m>, item: Known<'m>| {
            if is_fold { vec![first, item] } else { vec![item] }
        };
        let general = whole.items().and_then(|items| {
            let given = arguments(Known::constant(0), items.item.clone());
            Some((self.about_items(|walker| walker.apply(lambda, &given))?, items))
        });
        let is_ordered = is_among(name, "sort sort_by toSorted");
        let (starts, item) =
            if is_ordered { (Cond::Unknown, Known::Unknown) } else { first_of(whole) };
        let given = arguments(start.cloned().unwrap_or_default(), item);
        self.repeat(&lambda.parts[0], starts, |walker| drop(walker.apply(lambda, &given)));
        self.forget(reads::changed(&lambda.parts[1]));
        let Some((result, items)) = general else { return Known::Unknown };
        let mapped = Items { item: result.clone(), ..items.clone() };
        match name {
            "map" => Known::Items(mapped.into()),
            "filter" => Known::Items(
                Items { keep: Cond::all([items.keep.clone(), result.truth(language)]), ..items }
                    .into(),
            ),
            "all" | "every" => builtins::call("all", &[Known::Items(mapped.into())], language).0,
            "any" | "some" => builtins::call("any", &[Known::Items(mapped.into())], language).0,
            _ if is_fold && adds_to_first(lambda) => {
                let total =
                    || arithmetic(Operator::Add, start?.number()?, &mapped.sum()?, language);
                total().into()
            }
            _ => Known::Unknown,
        }
    }
}

/// Those of `(int, dt.date)` or `int | float`, without their modules.
fn type_names(types: &Node) -> Vec<&str> {
    match &types.kind {
        Kind::Name(name) | Kind::Field(name) => vec![name],
        _ => types.parts.iter().flat_map(type_names).collect(),
    }
}

/// As in `options || {}`, where the fields are absent either way.
fn is_empty_fallback(value: &Known, fallback: &Known) -> bool {
    let shape = value.term().and_then(|it| it.shape);
    shape.is_some_and(|it| matches!(it.form, Form::Record(_)))
        && matches!(fallback.value(), Some(Value::Object(entries)) if entries.is_empty())
}

/// When a list has a first item, and that item.
fn first_of<'m>(whole: &Known<'m>) -> (Cond, Known<'m>) {
    match whole.term().and_then(|list| list.item(0)) {
        Some(item) => {
            (compare(Operator::Unequal, &whole.length(), &Known::constant(0)), Known::Term(item))
        }
        None => (Cond::Unknown, Known::Unknown),
    }
}

/// Whether it is like `(total, item) => total + item.price`.
fn adds_to_first(lambda: &Node) -> bool {
    let total = lambda.parts[0].parts.first().and_then(Node::name);
    let is_own = |node: &Node| total.is_some() && node.name() == total;
    let mut result = &lambda.parts[1];
    while let (Kind::Block | Kind::Return, [only]) = (&result.kind, &result.parts[..]) {
        result = only;
    }
    while result.kind == Kind::Binary(Operator::Add) {
        result = &result.parts[0];
    }
    is_own(result) && lambda.parts[1].descendants().filter(|node| is_own(node)).count() == 1
}

/// The state after `if cond: own`, `else: later`.
fn join<'m>(cond: &Cond, own: Branch<'m>, later: Branch<'m>) -> Branch<'m> {
    let goes_on = cond.choose(own.goes_on.clone(), later.goes_on.clone());
    if own.goes_on == Cond::Always(false) {
        return Branch { goes_on, ..later };
    }
    if later.goes_on == Cond::Always(false) {
        return Branch { goes_on, ..own };
    }
    let names = own.variables.keys().chain(later.variables.keys()).unique();
    let get = |branch: &Branch<'m>, name: &String| {
        branch.variables.get(name).cloned().unwrap_or_default()
    };
    let variables = names
        .map(|name| (name.clone(), get(&own, name).or_else(cond, get(&later, name))))
        .collect();
    Branch { goes_on, variables, value: own.value.or_else(cond, later.value) }
}
