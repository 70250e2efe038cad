//! See [`winward_fuzz::rules`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    winward_fuzz::rules(bytes);
});
