//! Changes parts of an expression in place.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Access, Cond, Num, Rounding, Shared, Site, Step, Term};

/// Each method either changes its part, or passes on to that part's own parts.
pub(crate) trait Editor: Sized {
    fn copies(&mut self) -> &mut Copies;

    fn cond(&mut self, cond: &mut Cond) {
        cond.edit_parts(self);
    }

    fn num(&mut self, num: &mut Num) {
        num.edit_parts(self);
    }

    fn site(&mut self, _site: &mut Site) {}

    fn step(&mut self, step: &mut Step) {
        if let Step::At(index) = step {
            self.num(index);
        }
    }
}

/// What has become of each shared term, so that it is edited once and stays shared.
#[derive(Default)]
pub(crate) struct Copies {
    conds: Edited<Cond>,
    nums: Edited<Num>,
}

/// The original is kept beside its copy, so that nothing else takes its address.
type Edited<T> = FxHashMap<usize, [Shared<T>; 2]>;

pub(crate) trait Edit: Clone {
    /// Hands the expression to the editor.
    fn edit(&mut self, editor: &mut impl Editor);

    /// Makes the choice at a site go one way, whatever the values.
    fn forced(&self, site: u32, way: bool) -> Self {
        self.edited(&mut Forcing { site, way, copies: Copies::default() })
    }

    fn edited(&self, editor: &mut impl Editor) -> Self {
        let mut copy = self.clone();
        copy.edit(editor);
        copy
    }
}

fn edit_all(parts: &mut [impl Edit], editor: &mut impl Editor) {
    parts.iter_mut().for_each(|part| part.edit(editor));
}

fn edit_shared<T: Edit + PartialEq, E: Editor>(
    shared: &mut Shared<T>,
    editor: &mut E,
    known: fn(&mut Copies) -> &mut Edited<T>,
) {
    if let Some([_, copy]) = known(editor.copies()).get(&shared.address()) {
        return shared.clone_from(copy);
    }
    let (original, edited) = (shared.clone(), T::edited(shared, editor));
    if edited != *original {
        *shared = Shared::new(edited, original.size);
    }
    known(editor.copies()).insert(original.address(), [original, shared.clone()]);
}

impl Edit for Access {
    fn edit(&mut self, editor: &mut impl Editor) {
        self.steps.iter_mut().for_each(|step| editor.step(step));
    }
}

impl Edit for Cond {
    fn edit(&mut self, editor: &mut impl Editor) {
        editor.cond(self);
    }
}

impl Cond {
    pub fn edit_parts(&mut self, editor: &mut impl Editor) {
        if let Cond::Compare(site, ..)
        | Cond::Test(site, ..)
        | Cond::Relate(site, ..)
        | Cond::TestInside(site, ..)
        | Cond::RelateInside(site, ..) = self
        {
            editor.site(site);
        }
        match self {
            Cond::Constant(_) | Cond::Test(..) | Cond::Relate(..) => {}
            Cond::Not(inner) => editor.cond(inner),
            Cond::Surely(inner) => editor.cond(Arc::make_mut(inner)),
            Cond::All(parts) | Cond::Any(parts) => edit_all(parts, editor),
            Cond::Compare(_, _, sides) => edit_all(&mut sides[..], editor),
            Cond::TestInside(_, access, _) => access.edit(editor),
            Cond::RelateInside(_, _, sides, _) => edit_all(&mut sides[..], editor),
            Cond::Every(fold) => {
                fold.list.edit(editor);
                editor.cond(&mut fold.body);
            }
            Cond::Shared(shared) => edit_shared(shared, editor, |copies| &mut copies.conds),
        }
    }
}

impl Edit for Num {
    fn edit(&mut self, editor: &mut impl Editor) {
        editor.num(self);
    }
}

impl Num {
    pub fn edit_parts(&mut self, editor: &mut impl Editor) {
        if let Num::Round(site, ..) | Num::Extreme(site, ..) = self {
            editor.site(site);
        }
        match self {
            Num::Constant(_) | Num::Wide(_) | Num::Column(..) => {}
            Num::Negative(inner) | Num::Round(.., inner) | Num::Calendar(_, inner) => {
                editor.num(inner);
            }
            Num::Sum(terms) => edit_all(terms, editor),
            Num::Binary(_, sides) | Num::Extreme(_, _, sides) => edit_all(&mut sides[..], editor),
            Num::If(condition, branches) => {
                editor.cond(condition);
                edit_all(&mut branches[..], editor);
            }
            Num::Inside(access, _) => access.edit(editor),
            Num::Total(fold) => {
                fold.list.edit(editor);
                editor.num(&mut fold.body);
            }
            Num::Shared(shared) => edit_shared(shared, editor, |copies| &mut copies.nums),
        }
    }
}

impl Edit for Term {
    fn edit(&mut self, editor: &mut impl Editor) {
        match self {
            Term::Literal(_) | Term::Column(_) => {}
            Term::Inside(access) => access.edit(editor),
            Term::Cond(condition) => editor.cond(condition),
            Term::Num(number, _) => editor.num(number),
            Term::Concat(parts) => edit_all(parts, editor),
            Term::If(condition, branches) => {
                editor.cond(condition);
                edit_all(&mut branches[..], editor);
            }
        }
    }
}

struct Forcing {
    site: u32,
    way: bool,
    copies: Copies,
}

impl Editor for Forcing {
    fn copies(&mut self) -> &mut Copies {
        &mut self.copies
    }

    fn cond(&mut self, cond: &mut Cond) {
        match cond.site() {
            Some(at) if at.id == self.site => *cond = Cond::Constant(Some(self.way)),
            _ => cond.edit_parts(self),
        }
    }

    fn num(&mut self, num: &mut Num) {
        match num {
            Num::Extreme(at, _, sides) if at.id == self.site => {
                *num = sides[usize::from(!self.way)].clone();
            }
            Num::Round(at, rounding, ..) if at.id == self.site => {
                *rounding = if self.way { Rounding::Up } else { Rounding::Down };
            }
            _ => num.edit_parts(self),
        }
    }
}
