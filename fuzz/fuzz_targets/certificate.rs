//! See [`winward_fuzz::certificate`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    winward_fuzz::certificate(bytes);
});
