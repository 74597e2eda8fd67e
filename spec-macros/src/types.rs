//! The layers of a parameter's type, as it is written.

use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type, TypeSlice, parse_quote_spanned};

/// Without parentheses, and the invisible ones of a `macro_rules!`.
pub(crate) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The type behind any references.
pub(crate) fn referent(ty: &Type) -> &Type {
    match bare(ty) {
        Type::Reference(reference) => referent(&reference.elem),
        other => other,
    }
}

/// What owns the value that a `&mut` borrows, if the type is one.
pub(crate) fn owner(ty: &Type) -> Option<Type> {
    let Type::Reference(reference) = bare(ty) else { return None };
    reference.mutability?;
    Some(match bare(&reference.elem) {
        Type::Slice(TypeSlice { elem, .. }) => {
            parse_quote_spanned!(ty.span()=> ::std::vec::Vec<#elem>)
        }
        other => other.clone(),
    })
}

/// The last word of its path.
pub(crate) fn name(ty: &Type) -> Option<String> {
    let Type::Path(path) = bare(ty) else { return None };
    Some(path.path.segments.last()?.ident.to_string())
}

/// The `T` of `Option<T>`.
pub(crate) fn optional(ty: &Type) -> Option<&Type> {
    first_argument(ty).filter(|_| name(ty).is_some_and(|name| name == "Option"))
}

/// The `T` of `&[T]`, `Vec<T>` or another collection.
pub(crate) fn item(ty: &Type) -> Option<&Type> {
    match referent(ty) {
        Type::Slice(slice) => Some(&slice.elem),
        other => first_argument(other),
    }
}

/// Whether it is a slice or a `Vec`.
pub(crate) fn is_list(ty: &Type) -> bool {
    matches!(referent(ty), Type::Slice(_)) || name(referent(ty)).is_some_and(|name| name == "Vec")
}

fn first_argument(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = bare(ty) else { return None };
    let PathArguments::AngleBracketed(list) = &path.path.segments.last()?.arguments else {
        return None;
    };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}
