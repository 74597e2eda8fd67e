//! A PICT model, by way of the decoding and the telling of formats that every source goes through.

#![no_main]

libfuzzer_sys::fuzz_target!(|model: &[u8]| casewise_fuzz::read(model));
