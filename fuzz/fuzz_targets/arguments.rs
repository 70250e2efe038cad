//! See [`winward_fuzz::arguments`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    winward_fuzz::arguments(bytes);
});
