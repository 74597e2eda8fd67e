//! Reads items from the tokens of Rust source: signatures, enums and re-exports.

use itertools::Itertools;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

/// A function's parameters, each with its name, and its result.
pub(super) struct Signature {
    pub parameters: Vec<(String, TokenStream)>,
    pub result: TokenStream,
    pub is_async: bool,
    /// A parameter's type is chosen by the call. Such a type is given as `impl` and its bounds.
    pub is_generic: bool,
}

/// Visits each item, with the words that lead up to the `mod`s and `impl`s around it.
pub(super) fn for_each_item(
    tokens: &[TokenTree],
    around: &mut Vec<String>,
    visit: &mut dyn FnMut(&[TokenTree], &[String]),
) {
    let body = |token: &TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    };
    for item in tokens.split_inclusive(|token| is_punct(token, ';') || body(token).is_some()) {
        let words =
            item.iter().filter(|it| matches!(it, TokenTree::Ident(_))).map(ToString::to_string);
        let words = words.collect_vec();
        let has = |word: &str| words.iter().any(|own| own == word);
        match item.last().and_then(body) {
            Some(inner) if !has("fn") && (has("mod") || has("impl")) => {
                let outer = around.len();
                around.extend(words);
                for_each_item(&Vec::from_iter(inner), around, visit);
                around.truncate(outer);
            }
            _ => visit(item, around),
        }
    }
}

/// None if a variant has data.
pub(super) fn read_variants(body: TokenStream) -> Option<Vec<String>> {
    let body = Vec::from_iter(body);
    let mut names = Vec::new();
    for variant in body.split(|token| is_punct(token, ',')).filter(|it| !it.is_empty()) {
        // The name stands after any attributes, and before any `= 1`.
        match variant.iter().take_while(|token| !is_punct(token, '=')).last()? {
            TokenTree::Ident(name) => names.push(name.to_string()),
            _ => return None,
        }
    }
    Some(names)
}

pub(super) fn derives_debug(attributes: &[TokenTree]) -> bool {
    attributes.iter().any(|token| {
        let text = token.to_string().replace(' ', "");
        let traits = text.strip_prefix("[derive(").and_then(|rest| rest.strip_suffix(")]"));
        traits.is_some_and(|all| all.split(',').any(|name| name.trim() == "Debug"))
    })
}

/// The path that a `pub use` gives this name to.
pub(super) fn read_reexport(item: &[TokenTree], name: &str) -> Option<Vec<String>> {
    let start = item
        .iter()
        .tuple_windows()
        .position(|(a, b)| a.to_string() == "pub" && b.to_string() == "use")?;
    imported_as(&item[start + 2..], name)
}

/// `a::{b, c::d as e}` gives `e` the path `a::c::d`.
fn imported_as(trees: &[TokenTree], name: &str) -> Option<Vec<String>> {
    trees.split(|token| is_punct(token, ',') || is_punct(token, ';')).find_map(|tree| {
        let words = tree.iter().filter(|it| matches!(it, TokenTree::Ident(_)));
        let words =
            words.map(|word| word.to_string().trim_start_matches("r#").to_owned()).collect_vec();
        match tree.last()? {
            TokenTree::Group(inner) => {
                Some([words, imported_as(&Vec::from_iter(inner.stream()), name)?].concat())
            }
            TokenTree::Ident(_) if words.last()? == name => {
                Some(words.into_iter().take_while(|word| word != "as").collect())
            }
            _ => None,
        }
    })
}

/// None for any other item, and for a method.
pub(super) fn read_signature(item: &[TokenTree], name: &str) -> Option<Signature> {
    let is_start = |(word, own): (&TokenTree, &TokenTree)| {
        matches!(word, TokenTree::Ident(word) if word == "fn")
            && own.to_string().trim_start_matches("r#") == name
    };
    let start = item.iter().tuple_windows().position(is_start)?;
    let is_async = item[..start].iter().any(|token| token.to_string() == "async");
    let rest = &item[start + 2..];
    let is_list = |it: &TokenTree| matches!(it, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis);
    let at = outside_angles(rest).find(|&at| is_list(&rest[at]))?;
    let TokenTree::Group(list) = &rest[at] else { return None };

    let list = Vec::from_iter(list.stream());
    let ends = outside_angles(&list).filter(|&at| is_punct(&list[at], ',')).chain([list.len()]);
    let (mut start, mut parameters) = (0, Vec::new());
    for end in ends {
        let parameter = &list[start.min(end)..end];
        start = end + 1;
        if let [borrow @ .., last] = parameter
            && last.to_string() == "self"
        {
            // `mut self` is owned, and `&mut self` is of the type `&mut Self`.
            let borrow = borrow.iter().filter(|_| is_punct(&parameter[0], '&')).cloned();
            let own = TokenTree::Ident(Ident::new("Self", Span::call_site()));
            parameters.push(("self".into(), borrow.chain([own]).collect()));
        } else if !parameter.is_empty() {
            let colon = parameter.iter().position(|token| is_punct(token, ':'))?;
            let name = parameter[..colon].last().filter(|it| it.to_string() != "self")?;
            let ty = &parameter[colon + 1..];
            let ty = as_impl(ty, rest).unwrap_or_else(|| ty.iter().cloned().collect());
            parameters.push((name.to_string(), ty));
        }
    }
    let after = rest.get(at + 1..rest.len() - 1).unwrap_or_default();
    let result = after.iter().take_while(|token| token.to_string() != "where").skip(2);
    let is_impl = |ty: &TokenStream| ty.clone().into_iter().any(|it| it.to_string() == "impl");
    let is_generic = parameters.iter().any(|(_, ty)| is_impl(ty));
    Some(Signature { parameters, result: result.cloned().collect(), is_async, is_generic })
}

/// `impl AsRef<str>` for `T`, where the tokens after the function's name have `T: AsRef<str>`.
fn as_impl(ty: &[TokenTree], function: &[TokenTree]) -> Option<TokenStream> {
    let [TokenTree::Ident(name)] = ty else { return None };
    let is_bound = |(own, colon, next): (&TokenTree, _, _)| {
        *name == own.to_string() && is_punct(colon, ':') && !is_punct(next, ':')
    };
    let at = function.iter().tuple_windows().position(is_bound)?;
    let bounds = function[at + 2..].iter().take_while(|it| !is_punct(it, ','));
    let word = TokenTree::Ident(Ident::new("impl", Span::call_site()));
    Some([word].into_iter().chain(bounds.cloned()).collect())
}

/// The positions that are not between `<` and `>`.
pub(super) fn outside_angles(tokens: &[TokenTree]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        let is_arrow = at > 0 && is_punct(&tokens[at - 1], '-');
        depth += i32::from(is_punct(&tokens[at], '<'))
            - i32::from(is_punct(&tokens[at], '>') && !is_arrow);
        depth == 0
    })
}

pub(super) fn is_punct(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}
