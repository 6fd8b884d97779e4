//! Messages to a client.

#![no_main]

use attr_fuzz::wire::{End, converse};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = converse(End::Client, data);
});
