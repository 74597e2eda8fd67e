//! A JSON Schema. It has no path, so a `$ref` reads no file.

#![no_main]

libfuzzer_sys::fuzz_target!(|schema: &[u8]| casewise_fuzz::read(schema));
