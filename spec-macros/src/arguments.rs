//! Reads what stands in the parentheses of `#[spec_tests(…)]`.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprAssign, Ident, Lit, LitStr, Token};

/// Where the columns are described.
pub(crate) enum Arguments {
    File { path: LitStr, operation: Option<LitStr> },
    Parameters(Settings),
}

/// The options of a test whose columns are its parameters.
#[derive(Default)]
pub(crate) struct Settings {
    /// Each under the name of its option.
    pub expressions: Vec<(&'static str, LitStr)>,
    /// Such as the strength.
    pub choices: Vec<(&'static str, Lit)>,
    pub include: Vec<Punctuated<ExprAssign, Token![,]>>,
}

const EXPRESSIONS: [&str; 3] = ["where", "rules", "boundaries"];
const CHOICES: [&str; 5] = ["strength", "negatives", "telling", "effort", "seed"];

mod keyword {
    syn::custom_keyword!(operation);
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let Some(path) = input.parse::<Option<LitStr>>()? else {
            return input.parse().map(Arguments::Parameters);
        };
        if input.parse::<Option<Token![,]>>()?.is_none() || input.is_empty() {
            return Ok(Arguments::File { path, operation: None });
        }
        input.parse::<keyword::operation>().map_err(|error| {
            let message = "expected `operation`; settings such as `strength` belong in the spec";
            Error::new(error.span(), message)
        })?;
        input.parse::<Token![=]>()?;
        let operation = Some(input.parse()?);
        input.parse::<Option<Token![,]>>()?;
        Ok(Arguments::File { path, operation })
    }
}

impl Parse for Settings {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut settings = Settings::default();
        while !input.is_empty() {
            let name = input.call(Ident::parse_any).map_err(|error| {
                Error::new(error.span(), "expected an option, or the path of a spec in quotes")
            })?;
            settings.read_option(&name, input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(settings)
    }
}

impl Settings {
    fn read_option(&mut self, name: &Ident, input: ParseStream) -> syn::Result<()> {
        let among = |names: &[&'static str]| names.iter().copied().find(|it| name == it);
        if name == "include" && input.peek(syn::token::Paren) {
            let inputs;
            syn::parenthesized!(inputs in input);
            self.include.push(Punctuated::parse_terminated(&inputs)?);
        } else if let Some(option) = among(&EXPRESSIONS) {
            input.parse::<Token![=]>()?;
            let all = match input.parse()? {
                Expr::Array(list) => list.elems.into_iter().collect(),
                one => vec![one],
            };
            for each in all {
                self.expressions.push((option, expression(&each)?));
            }
        } else if let Some(option) = among(&CHOICES) {
            input.parse::<Token![=]>()?;
            self.choices.push((option, input.parse()?));
        } else {
            let known = EXPRESSIONS.into_iter().chain(CHOICES);
            let hint = match &*name.to_string() {
                "include" => "write `include(age = 42, role = Role::Admin)`".into(),
                "rejects" => "return a `Result`, and invalid cases must give `Err`".into(),
                name => casewise::error::suggest(name, known.chain(["include"])),
            };
            return Err(Error::new(name.span(), format!("`{name}` is no option\nhelp: {hint}")));
        }
        Ok(())
    }
}

fn expression(written: &Expr) -> syn::Result<LitStr> {
    syn::parse2(quote::quote!(#written)).map_err(|_| {
        let message = "expected an expression in quotes, such as \"start < end\"\nhelp: the cases \
                       are chosen at compile time; `Spec::generate_where` in the library takes a closure";
        Error::new(written.span(), message)
    })
}
