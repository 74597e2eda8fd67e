//! Reads the spec and generates its suite.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use casewise::{Diagnostic, Options, Spec};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use crate::chosen::Chosen;
use crate::report::{self, Warnings};

/// Adds to `tracking` the items that rebuild the tests when a file changes, even on failure.
pub(crate) fn load(
    path: &LitStr,
    operation: Option<&LitStr>,
    tracking: &mut TokenStream,
    warnings: &mut Warnings,
) -> syn::Result<Chosen> {
    let root = crate_folder();
    let show = |diagnostic: &Diagnostic| {
        diagnostic.to_string().replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "")
    };
    let refuse = |error: casewise::Error| {
        let mistakes = error.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
        let errors = mistakes.map(|mistake| {
            syn::Error::new(path.span(), show(mistake).trim_start_matches("error: "))
        });
        report::refuse(errors).err().unwrap_or_else(|| syn::Error::new(path.span(), error))
    };

    let file = root.join(path.value());
    if !file.is_file() {
        let message = format!(
            "there is no spec at `{}`\nhelp: the path is relative to the crate's Cargo.toml",
            path.value()
        );
        return Err(syn::Error::new(path.span(), message));
    }
    tracking.extend(track(&file));
    let spec = read(&file, operation.map(LitStr::value).as_deref()).map_err(refuse)?;
    tracking.extend(spec.lock_path().and_then(|lock| track(&lock)));
    tracking.extend(spec.referenced_files().iter().filter_map(|file| track(file)));
    let suite = spec.generate(&Options::default().for_macro()).map_err(refuse)?;
    suite.warnings().iter().for_each(|warning| warnings.push(path.span(), show(warning)));
    Ok(Chosen { suite, expressions: Default::default(), record: None })
}

#[cfg(feature = "schema")]
fn read(file: &Path, operation: Option<&str>) -> Result<Spec, casewise::Error> {
    casewise::Document::from_path(file)?.spec(operation)
}

#[cfg(not(feature = "schema"))]
fn read(file: &Path, operation: Option<&str>) -> Result<Spec, casewise::Error> {
    if operation.is_some() {
        let hint = "turn on the Cargo feature `schema` of casewise-macros";
        return Err(casewise::error::error("this build reads no documents with operations", hint));
    }
    Spec::from_path(file)
}

pub(crate) fn crate_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

/// Stable Rust can only depend on a file by including it, so on none that is yet to be written.
fn track(file: &Path) -> Option<TokenStream> {
    let path = file.to_str().filter(|_| file.is_file())?;
    Some(quote! { const _: &[u8] = ::core::include_bytes!(#path); })
}
