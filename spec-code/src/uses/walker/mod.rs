//! The walk through a function's statements and expressions.

mod calling;
mod operators;

use casewise::Value;
use indexmap::{IndexMap, IndexSet};

use super::calls::{self, Call};
use super::facts::{Drive, Facts, Uses};
use super::loops;
use super::origins::Origins;
use crate::module::{Function, Language, Module, Type, qualified};
use crate::pattern::Pattern;
use crate::tree::{Kind, Node, is_among, is_of_self};

/// Calls are followed each time that they are made, which may multiply. This many nodes end it.
const MOST_STEPS: usize = 100_000;
const DEEPEST_CALL: usize = 12;

/// A function that is being followed.
struct Frame {
    /// That of its body.
    id: usize,
    returned: Origins,
    /// What its conditions read. If it calls itself, they are what ends that.
    decisive: Origins,
    is_recursive: bool,
}

pub struct Walker<'m> {
    module: &'m Module,
    function: &'m Function,
    uses: Uses,
    variables: IndexMap<String, Origins>,
    closures: IndexMap<String, &'m Node>,
    /// The variables that hold a constant, and those that run over the items of one.
    tables: IndexMap<String, Value>,
    entries: IndexMap<String, Value>,
    /// The variables that have been given the result of a division.
    quotients: IndexSet<&'m str>,
    frames: Vec<Frame>,
    /// The loops that are open, each with what its number of rounds comes from.
    loops: Vec<Origins>,
    /// How many of those run over a constant, and so only multiply the time by its size.
    constant_loops: usize,
    /// Literals here are messages, and no input is like them.
    is_in_message: bool,
    has_open_loop: bool,
    seen_constants: IndexSet<usize>,
    steps: usize,
}

impl<'m> Walker<'m> {
    pub fn new(module: &'m Module, function: &'m Function) -> Self {
        Walker {
            module,
            function,
            uses: Uses::default(),
            variables: IndexMap::new(),
            closures: IndexMap::new(),
            tables: IndexMap::new(),
            entries: IndexMap::new(),
            quotients: IndexSet::new(),
            frames: Vec::new(),
            loops: Vec::new(),
            constant_loops: 0,
            is_in_message: false,
            has_open_loop: false,
            seen_constants: IndexSet::new(),
            steps: 0,
        }
    }

    pub fn finish(mut self) -> Uses {
        // Cast to an unsigned type, a negative count would be a huge one.
        for (place, facts) in self.uses.places.iter_mut().filter(|(_, facts)| facts.is_count) {
            if place.len() == 1 && self.module.language == Language::Rust {
                facts.add_drive(1, Some(0));
            }
        }
        // A search that nothing counts down most likely takes positive sizes, and no negative costs.
        for (place, facts) in self.uses.places.iter_mut().filter(|_| self.has_open_loop) {
            let is_count = place.len() == 1 && !facts.is_index;
            facts.add_drive(1, Some(is_count.into()));
        }
        self.uses
    }

    pub fn set(&mut self, variable: String, origins: Origins) {
        self.variables.insert(variable, origins);
    }

    /// Follows a call of one of the file's functions. It shares only `self` with its caller.
    pub fn enter(&mut self, function: &'m Function, arguments: Vec<Origins>) -> Origins {
        self.uses.reached.insert(qualified(function.owner.as_deref(), &function.name));
        let outer: Vec<_> = self.variables.extract_if(.., |name, _| !is_of_self(name)).collect();
        let caller = std::mem::replace(&mut self.function, function);
        for (parameter, origins) in function.parameters.iter().zip(&arguments) {
            self.set(parameter.name.clone(), origins.clone());
        }
        let returned = self.run(&function.body, &arguments);
        self.function = caller;
        self.variables.retain(|name, _| is_of_self(name));
        self.variables.extend(outer);
        returned
    }

    fn apply(&mut self, lambda: &'m Node, arguments: &[Origins]) -> Origins {
        let names = lambda.parts[0].variables();
        let outer: Vec<_> = names.iter().map(|name| self.variables.swap_remove(name)).collect();
        for (target, origins) in lambda.parts[0].parts.iter().zip(arguments) {
            self.bind(target, origins.clone());
        }
        let returned = self.run(&lambda.parts[1], arguments);
        for (name, origins) in names.into_iter().zip(outer) {
            self.set(name, origins.unwrap_or_default());
        }
        returned
    }

    fn run(&mut self, body: &'m Node, arguments: &[Origins]) -> Origins {
        let id = body.id();
        if let Some(at) = self.frames.iter().position(|frame| frame.id == id) {
            self.frames[at..].iter_mut().for_each(|frame| frame.is_recursive = true);
            self.uses.limit_items(Uses::FEW_ITEMS);
            // As in `f(n - 1)`, which ends only if `n` starts above its last value.
            for argument in arguments.iter().filter(|it| it.exact().next().is_none()) {
                self.drive(argument, Drive::EXPONENTIAL, Some(1));
            }
            return Origins::default();
        }
        if self.frames.len() > DEEPEST_CALL {
            return Origins::default();
        }
        let (returned, decisive) = Default::default();
        self.frames.push(Frame { id, returned, decisive, is_recursive: false });
        let last = self.visit(body);
        let Some(frame) = self.frames.pop() else { return last };
        if frame.is_recursive {
            for place in frame.decisive.numeric().filter(|place| place.len() == 1) {
                self.uses
                    .places
                    .entry(place.clone())
                    .or_default()
                    .add_drive(Drive::EXPONENTIAL, None);
            }
        }
        [frame.returned, last].into_iter().collect()
    }

    fn note(&mut self, origins: &Origins, change: impl Fn(&mut Facts)) {
        origins
            .exact()
            .for_each(|place| change(self.uses.places.entry(place.clone()).or_default()));
    }

    fn note_numeric(&mut self, origins: &Origins, change: impl Fn(&mut Facts)) {
        origins.numeric().for_each(|it| change(self.uses.places.entry(it.clone()).or_default()));
    }

    fn drive(&mut self, origins: &Origins, depth: usize, floor: Option<i64>) {
        for (place, grows) in origins.with_growth() {
            let depth = if grows || depth > 1 { depth } else { Drive::LOGARITHMIC };
            self.uses.places.entry(place.clone()).or_default().add_drive(depth, floor);
        }
    }

    /// Notes that the value is a number of rounds, or the size of something that is made.
    fn count(&mut self, origins: &Origins) {
        self.note_numeric(origins, |facts| facts.is_count = true);
        self.loops.push(origins.clone());
        let all: Origins = self.loops.iter().cloned().collect();
        self.drive(&all, self.loops.len() - self.constant_loops, None);
        self.loops.pop();
    }

    fn value(&self, node: &Node) -> Option<Value> {
        if let Some(table) = node.name().and_then(|name| self.tables.get(name)) {
            return Some(table.clone());
        }
        let is_variable = node.name().is_some_and(|name| self.variables.contains_key(name));
        let named = self.module.constant(node, self.function.owner.as_deref());
        self.module.value(named.unwrap_or(node)).filter(|_| !is_variable)
    }

    /// The constant that the node is some item of.
    fn table_around(&self, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Index => self.value(&node.parts[0]).filter(|it| !matches!(it, Value::Object(_))),
            _ => self.entries.get(node.name()?).cloned(),
        }
    }

    fn bind(&mut self, target: &'m Node, origins: Origins) {
        match (&target.kind, target.variable()) {
            (Kind::List, _) => {
                let is_positional = |part: &Node| !matches!(part.kind, Kind::Named(_));
                if target.parts.iter().all(is_positional) {
                    self.note(&origins, |facts| facts.arity = Some(target.parts.len()));
                }
                for part in &target.parts {
                    match &part.kind {
                        Kind::Named(name) => self.bind(&part.parts[0], origins.member(name)),
                        _ => self.bind(part, origins.part()),
                    }
                }
            }
            (_, Some(name)) if target.path().as_ref() == Some(&name) => self.set(name, origins),
            _ => {
                self.visit(target);
                self.store(target, origins);
            }
        }
    }

    /// Notes that the value is now at `target`, which is inside a variable.
    fn store(&mut self, target: &Node, origins: Origins) {
        match (&target.kind, target.variable()) {
            (Kind::Index, _) => self.store(&target.parts[0], origins.held()),
            (_, Some(name)) if target.path().as_ref() == Some(&name) => {
                self.variables.entry(name).or_default().add(origins);
            }
            _ => {}
        }
    }

    /// Visits what may or may not run, so each variable may also keep what it had.
    fn maybe<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.variables.clone();
        let result = visit(self);
        for (name, origins) in before {
            self.variables.entry(name).or_default().add(origins);
        }
        result
    }

    fn repeat<T>(&mut self, rounds: Origins, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.count(&rounds);
        self.loops.push(rounds);
        let result = self.maybe(visit);
        self.loops.pop();
        result
    }

    fn visit_all(&mut self, nodes: &'m [Node]) -> Vec<Origins> {
        nodes.iter().map(|node| self.visit(node)).collect()
    }

    fn test(&mut self, condition: &'m Node) -> Origins {
        let origins = self.visit(condition);
        self.note(&origins, |facts| facts.is_tested = true);
        origins
    }

    fn visit(&mut self, node: &'m Node) -> Origins {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Origins::default();
        }
        let parts = &node.parts;
        match &node.kind {
            Kind::Literal(value) if !self.is_in_message => {
                self.uses.constants.extend([value.clone()])
            }
            Kind::Pattern(written) => self.add_pattern(written, ""),
            Kind::Name(_) | Kind::Field(_) => return self.read(node),
            Kind::Index => return self.index(node),
            Kind::Slice => {
                let all = self.visit_all(parts);
                let bound = |at: usize| usize::try_from(self.value(parts.get(at)?)?.as_i64()?).ok();
                let part = bound(1).zip(bound(2)).map(|(start, end)| start..end);
                self.note(&all[0], |facts| facts.add_slice(part.clone()));
                all[1..].iter().for_each(|bound| self.note(bound, |facts| facts.is_number = true));
                return all[0].clone();
            }
            Kind::Call => return self.call(node),
            Kind::Named(_) => return self.visit(&parts[0]),
            Kind::Not => drop(self.test(&parts[0])),
            Kind::Negate => {
                let origins = self.visit(&parts[0]);
                self.note(&origins, |facts| facts.is_number = true);
                return origins.computed();
            }
            Kind::Binary(operator) => return self.binary(*operator, &parts[0], &parts[1]),
            Kind::List | Kind::Map => {
                return self.visit_all(parts).iter().map(Origins::held).collect();
            }
            Kind::Choice => return parts.chunks(2).map(|arm| self.arm(arm)).collect(),
            Kind::Block => return self.visit_all(parts).pop().unwrap_or_default(),
            Kind::Assign | Kind::Let => {
                if let (Some(name), Kind::Lambda) = (parts[0].name(), &parts[1].kind) {
                    self.closures.insert(name.into(), &parts[1]);
                }
                self.quotients.extend(parts[0].name().filter(|_| self.is_quotient(&parts[1])));
                let mut origins = self.visit(&parts[1]);
                if self.is_reworked(&parts[0], &parts[1]) {
                    origins = self.visit(&parts[0]);
                }
                // A number or an empty list is where something starts, and does not stay.
                let table = self.value(&parts[1]).filter(|it| match it {
                    Value::Array(items) => !items.is_empty(),
                    Value::String(text) => !text.is_empty(),
                    Value::Object(entries) => !entries.is_empty(),
                    _ => false,
                });
                match (parts[0].name(), table) {
                    (Some(name), Some(table)) => self.tables.extend([(name.to_owned(), table)]),
                    (name, _) => self.tables.retain(|own, _| Some(&**own) != name),
                }
                self.bind(&parts[0], origins);
            }
            Kind::For => self.for_loop(&parts[0], &parts[1], &parts[2]),
            Kind::While => self.while_loop(node),
            Kind::Lambda => drop(self.maybe(|walker| walker.apply(node, &[]))),
            Kind::Return => {
                let origins = self.visit_all(parts).pop().unwrap_or_default();
                self.frames
                    .last_mut()
                    .into_iter()
                    .for_each(|frame| frame.returned.add(origins.clone()));
            }
            Kind::Throw => self.message(parts),
            _ => drop(self.visit_all(parts)),
        }
        Origins::default()
    }

    /// As in `code = clean(code)`, where the variable most likely stays much what it was.
    fn is_reworked(&self, target: &Node, value: &Node) -> bool {
        let Some((callee, arguments)) = value.parts.split_first() else { return false };
        let is_foreign =
            |name: &str| self.module.imports.contains_key(name) || is_among(name, "String str");
        value.kind == Kind::Call
            && callee.name().is_some_and(|it| is_foreign(it) && calls::meaning(it) == Call::Other)
            && target.name().is_some_and(|name| arguments.iter().any(|it| it.name() == Some(name)))
    }

    fn add_pattern(&mut self, written: &str, function: &str) {
        self.uses.patterns.insert(Pattern::new(written, function, self.module.language));
    }

    /// Notes that the constant stands in where the value is absent or empty.
    fn fall_back(&mut self, origins: &Origins, constant: &Value) {
        self.note(origins, |facts| facts.has_fallback = true);
        self.meet(origins, constant);
    }

    fn message(&mut self, parts: &'m [Node]) {
        let outer = std::mem::replace(&mut self.is_in_message, true);
        self.visit_all(parts);
        self.is_in_message = outer;
    }

    fn arm(&mut self, arm: &'m [Node]) -> Origins {
        let [condition @ .., body] = arm else { return Origins::default() };
        condition.iter().for_each(|condition| drop(self.test(condition)));
        self.maybe(|walker| walker.visit(body))
    }

    fn read(&mut self, node: &'m Node) -> Origins {
        if let Some(origins) = node.path().and_then(|path| self.variables.get(&path)) {
            return origins.clone();
        }
        if let Some(constant) = self.module.constant(node, self.function.owner.as_deref()) {
            if self.seen_constants.insert(constant.span.start) {
                self.visit(constant);
            }
            return Origins::default();
        }
        // As in `text.trim_matches(is_blank)`.
        if let Some(function) = self.module.function(node, self.function) {
            return self.enter(function, Vec::new());
        }
        let Kind::Field(name) = &node.kind else { return Origins::default() };
        let owner = self.visit(&node.parts[0]);
        self.note(&owner, |facts| facts.has_attributes = true);
        self.note(&owner.member(name), |_| {});
        owner.member(name)
    }

    fn index(&mut self, node: &'m Node) -> Origins {
        let (whole, key) = (self.visit(&node.parts[0]), self.visit(&node.parts[1]));
        let written = self.value(&node.parts[1]);
        if let Some(Value::String(name)) = &written {
            self.note(&whole.member(name), |_| {});
            return whole.member(name);
        }
        let varies = written.is_none();
        let arity = written.and_then(|it| usize::try_from(it.as_i64()?).ok()?.checked_add(1));
        self.note(&whole, |facts| {
            facts.is_sequence = true;
            facts.is_indexed |= varies;
            facts.arity = facts.arity.max(arity.filter(|&it| it <= 8));
        });
        // As in `Unit[name]`.
        let class = node.parts[0].name().and_then(|name| self.module.types.get(name));
        if let Some(Type::Class(_, inner)) = class
            && let Type::Listed(names) = &**inner
        {
            self.among(&key, &Value::Array(names.clone()));
            return Origins::default();
        }
        match self.value(&node.parts[0]) {
            Some(table @ Value::Object(_)) => self.among(&key, &table),
            _ => self.note_numeric(&key, |facts| facts.is_index = true),
        }
        whole.item()
    }

    fn for_loop(&mut self, target: &'m Node, over: &'m Node, body: &'m Node) {
        let rounds = self.bind_items(target, over);
        let is_constant = usize::from(self.value(over).is_some());
        self.constant_loops += is_constant;
        self.repeat(rounds, |walker| walker.visit(body));
        self.constant_loops -= is_constant;
    }

    /// Sets the target to an item of `over`, and gives what the number of items comes from.
    fn bind_items(&mut self, target: &'m Node, over: &'m Node) -> Origins {
        let is_pair = target.kind == Kind::List;
        match over.as_call() {
            Some(("enumerate" | "items" | "entries" | "char_indices", operands))
                if is_pair && target.parts.len() == 2 && !operands.is_empty() =>
            {
                self.visit(over);
                self.bind(&target.parts[0], Origins::default());
                self.bind_items(&target.parts[1], operands[0])
            }
            Some(("zip", operands)) if is_pair && target.parts.len() == operands.len() => target
                .parts
                .iter()
                .zip(operands)
                .map(|(part, each)| self.bind_items(part, each))
                .collect(),
            _ => {
                self.entries.extend(target.name().map(str::to_owned).zip(self.value(over)));
                let whole = self.visit(over);
                self.note(&whole, |facts| facts.is_sequence = true);
                self.bind(target, whole.item());
                if whole.exact().next().is_none() { whole.computed() } else { Origins::default() }
            }
        }
    }

    fn while_loop(&mut self, cycle: &'m Node) {
        let ending = loops::ending(cycle);
        self.has_open_loop |= ending.is_open;
        if ending.is_doubtful {
            let start = cycle.span.start;
            let end = cycle.parts[0].span.end.min(cycle.parts[1].span.start).max(start + 1);
            self.uses.doubtful_loops.insert(start..end);
        }
        // Counting up to a length ends whatever the values are, so only the operands matter.
        let rounds: Origins =
            ending.limits.iter().map(|limit| self.visit(limit).computed()).collect();
        for node in &ending.shrinking {
            let origins = self.visit(node);
            self.drive(&origins, Drive::LOGARITHMIC, None);
        }
        for (node, floor) in ending.floors {
            let origins = self.visit(node);
            let depth = if ending.shrinking.contains(&node) { Drive::LOGARITHMIC } else { 1 };
            self.drive(&origins, depth, Some(floor));
        }
        self.repeat(rounds, |walker| {
            walker.test(&cycle.parts[0]);
            walker.visit(&cycle.parts[1]);
        });
    }
}
