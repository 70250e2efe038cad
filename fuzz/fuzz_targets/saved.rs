//! See [`winward_fuzz::saved`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    winward_fuzz::saved(bytes);
});
