//! Tests name a Rust function by the path that its crate makes public.

use std::fs;

use casewise::Spec;
use casewise_code::{Address, Danger};

use crate::{document, warnings};

/// Reads a function of `src/a/b.rs`, in a crate with these `lib.rs` and `a/mod.rs`.
fn read_in_crate(root: &str, middle: &str, function: &str) -> Spec {
    read_with_manifest("[package]\nname = \"k\"\nedition.workspace = true", root, middle, function)
}

fn read_with_manifest(manifest: &str, root: &str, middle: &str, function: &str) -> Spec {
    let folder = tempfile::tempdir().unwrap();
    let own = "pub fn f(n: u8) {}\npub enum T { A, B }\nimpl T { pub fn m(self) {} }";
    fs::create_dir_all(folder.path().join("src/a")).unwrap();
    for (file, text) in [
        ("Cargo.toml", manifest),
        ("src/lib.rs", root),
        ("src/a/mod.rs", middle),
        ("src/a/b.rs", own),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let address = Address::parse(&folder.path().join(format!("src/a/b.rs:{function}"))).unwrap();
    address.read(folder.path(), Danger::Warn).unwrap().spec(None).unwrap()
}

#[test]
fn an_item_of_a_private_module_is_named_as_it_is_exported() {
    for (root, middle, function, wanted) in [
        ("pub mod a;", "pub mod b;", "f", ["k::a::b", "f"]),
        ("pub mod a;", "mod b; pub use self::b::{f, T};", "f", ["k::a", "f"]),
        ("mod a; pub use a::*;", "mod b; pub use b::*;", "T.m", ["k", "T::m"]),
        ("mod a; pub use crate::a::b::f as g;", "pub(crate) mod b;", "f", ["k", "g"]),
        ("mod a; pub use a::b;", "pub mod b;", "f", ["k::b", "f"]),
    ] {
        let spec = read_in_crate(root, middle, function);
        let target = &document(&spec)["targets"]["rust"];
        assert_eq!([&target["module"], &target["function"]], wanted, "{root}");
        assert_eq!(warnings(&spec), "", "{root}");
    }
}

#[test]
fn a_private_module_that_hides_the_function_is_named() {
    for (root, middle, hidden) in [
        ("pub mod a;", "mod b; pub use b::T; use b::f;", "module `b`"),
        ("mod a; pub use other::f;", "pub mod b;", "module `a`"),
    ] {
        assert!(warnings(&read_in_crate(root, middle, "f")).contains(hidden), "{root}");
    }
}

#[test]
fn a_crate_on_the_first_edition_is_told_that_the_tests_need_a_later_one() {
    for (edition, is_told) in [("", true), ("edition = '2015'", true), ("edition = '2021'", false)]
    {
        let manifest = format!("[package]\nname = 'k'\n{edition}");
        let spec = read_with_manifest(&manifest, "pub mod a;", "pub mod b;", "f");
        assert_eq!(warnings(&spec).contains("edition 2018"), is_told, "{edition}");
    }
}
