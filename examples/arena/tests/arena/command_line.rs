//! The program, as a user starts it.

use std::{fs, process::Command};

use arena::options::{Company, Options};

use crate::ring::copy_of_content;

/// What it prints if it succeeds, or its complaint. It is given no display.
fn arena(arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_headless_fight_depends_only_on_its_seed() {
    let fight = |seed| arena(&["--headless", "--seconds", "20", "--bots", "2", "--seed", seed]).unwrap();
    let result = fight("7");
    assert!(result.starts_with("After 20.0 s: Blue "), "{result}");
    assert_eq!(result.lines().filter(|line| line.starts_with("Red ")).count(), 2);
    assert_eq!(result, fight("7"));
    assert_ne!(result, fight("8"));
}

#[test]
fn a_mistake_in_the_content_is_named_with_its_line() {
    let folder = copy_of_content();
    fs::write(folder.path().join("mine.toml"), "[abilities.zap]\non_hit.apply = 'slwo'").unwrap();
    let complaint = arena(&["--headless", "--content", folder.path().to_str().unwrap()]).unwrap_err();
    assert!(complaint.contains("mine.toml:2") && complaint.contains("did you mean `slow`?"), "{complaint}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so() {
    let complaint = arena(&[]).unwrap_err();
    assert!(complaint.contains("there is no display") && complaint.contains("--headless"), "{complaint}");
}

#[test]
fn bad_arguments_are_explained() {
    for (arguments, reason) in [
        ("--hedless", "--hedless"),
        ("--seconds 5", "--seconds needs --headless"),
        ("--headless --seconds -1", "0 or more"),
        ("--headless --seconds nan", "finite"),
        ("--bots 1000", "at most 32"),
        ("--pvp", "--pvp needs --host"),
        ("--host --join 127.0.0.1", "not both"),
        ("--join 127.0.0.1:port", "`127.0.0.1:port` is not an address"),
    ] {
        let complaint = Options::parse(arguments.split(' ')).unwrap_err().to_string();
        assert!(complaint.contains(reason), "{arguments}: {complaint}");
    }
}

#[test]
fn a_host_listens_on_loopback_unless_given_an_address() {
    for (arguments, address) in [
        ("--host --pvp", "127.0.0.1:7450"),
        ("--host 127.0.0.2 --pvp", "127.0.0.2:7450"),
        ("--pvp --host [::1]:9", "[::1]:9"),
    ] {
        let company = Options::parse(arguments.split(' ')).unwrap().unwrap().company;
        assert_eq!(company, Company::Host { address: address.parse().unwrap(), is_pvp: true });
    }
}
