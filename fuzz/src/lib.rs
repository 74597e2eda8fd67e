//! What every fuzz target asks of a source.

use std::hint::black_box;
use std::sync::LazyLock;

use casewise::{Effort, Error, Format, Options, Spec};

/// Generating is far slower than reading, so it is for replaying a corpus.
static GENERATES: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("CASEWISE_FUZZ_GENERATE").is_some());

/// A source is either refused with a message, or converts to a spec that can be read back.
pub fn read(source: &[u8]) {
    let Some(spec) = shown(Spec::from_bytes(source)) else { return };
    for warning in spec.warnings() {
        black_box(warning.to_string());
    }
    if let Some(converted) = shown(spec.to_json())
        && let Err(error) = Spec::from_str(&converted)
    {
        panic!("the conversion is refused: {error}");
    }
    if *GENERATES {
        generate(&spec);
    }
}

/// Renders an error too, since that slices the source at the error's places.
pub fn shown<T>(result: Result<T, Error>) -> Option<T> {
    result.inspect_err(|error| drop(black_box(error.to_string()))).ok()
}

fn generate(spec: &Spec) {
    let options = Options::default().effort(Effort::Fast).threads(1);
    let Some(suite) = shown(spec.generate(&options)) else { return };
    for format in [Format::Vitest, Format::Pytest, Format::Rust, Format::Csv] {
        shown(suite.emit(format));
    }
}
