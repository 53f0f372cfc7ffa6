#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| gridwright_fuzz::key(text));
