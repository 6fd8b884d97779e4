//! What the derives must reject, each with one message at the tokens to change.
//!
//! `CONTRIBUTING.md` says how to refresh the snapshots.

#[test]
fn each_mistake_gives_one_message() {
    // With no passing case among them, these are built by `cargo check`, as an editor would.
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
