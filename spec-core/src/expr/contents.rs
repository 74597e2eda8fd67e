//! What a column's values hold inside them, as far as the type check needs to know.

use std::fmt::Debug;
use std::rc::Rc;

use super::Type;
use crate::value::Value;

/// The name of the item in the second argument of `sum` and its kin.
pub(super) const ITEM: &str = "it";

/// The values that a column, an item or a field can have.
pub(crate) trait Contents: Debug {
    fn ty(&self) -> Type;

    /// Every value, valid or not, where there are only listed ones.
    fn category(&self) -> Option<Vec<Value>>;

    fn may_be_null(&self) -> bool;

    /// The item at this position, or at any. There is none unless some value is a list.
    fn item(&self, position: Option<usize>) -> Option<Rc<dyn Contents>>;

    fn field(&self, name: &str) -> Option<Rc<dyn Contents>>;

    fn field_names(&self) -> Vec<String>;
}

/// The keys that lead to a field, and what it holds.
pub(super) type Reached<'n> = (Vec<&'n str>, Rc<dyn Contents>);

/// Follows a name such as `size.width`. A field's own name may have a dot too.
pub(super) fn follow<'n>(contents: &dyn Contents, name: &'n str) -> Option<Reached<'n>> {
    if let Some(field) = contents.field(name) {
        return Some((vec![name], field));
    }
    name.match_indices('.').find_map(|(at, _)| {
        let (keys, found) = follow(&*contents.field(&name[..at])?, &name[at + 1..])?;
        Some(([&[&name[..at]], &keys[..]].concat(), found))
    })
}

/// What a name means within an item: one of its fields, `it`, or a field of `it`.
pub(super) fn in_item<'n>(item: &Rc<dyn Contents>, name: &'n str) -> Option<Reached<'n>> {
    follow(&**item, name).or_else(|| match name.strip_prefix(ITEM)? {
        "" => Some((Vec::new(), item.clone())),
        rest => follow(&**item, rest.strip_prefix('.')?),
    })
}
