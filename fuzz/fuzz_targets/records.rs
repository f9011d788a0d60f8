#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    stoneline::harness::fuzz_records(bytes);
});
