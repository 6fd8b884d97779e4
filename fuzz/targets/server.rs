//! Messages to a server.

#![no_main]

use attr_fuzz::wire::{End, converse};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = converse(End::Server, data);
});
