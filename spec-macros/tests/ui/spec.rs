use casewise_macros::spec_tests;

#[spec_tests("specs/mistakes.json")]
fn mistakes(age: u8, role: &str) -> bool {
    age > 3 && role == "user"
}

#[spec_tests("specs/nowhere.json")]
fn missing() {}

#[spec_tests("specs/many.json")]
fn too_many_cases() {}

#[spec_tests]
fn no_path() {}

// The functions are still there, so their callers raise no more errors.
fn main() {
    mistakes(1, "user");
    missing();
    no_path();
}
