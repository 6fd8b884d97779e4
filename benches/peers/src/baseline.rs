//! Runs a row in a second process, which is this benchmark built on another revision of attr.
//!
//! The first process writes an empty line to ask for a sample, and waits for the answer, so the two
//! never run at once.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use crate::work::Sample;

pub struct Baseline {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Baseline {
    /// Starts `program`, and waits until it has set the row up. `None` if it lacks the row.
    pub fn start(program: &Path, row: &str) -> Option<Self> {
        let mut command = Command::new(program);
        command.args(["--serve", row]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap_or_else(|error| panic!("{}: {error}", program.display()));
        let mut baseline = Self { answers: BufReader::new(process.stdout.take().unwrap()), process };
        baseline.answer().map(|_| baseline)
    }

    pub fn sample(&mut self) -> Sample {
        self.answer().expect("the baseline did not answer")
    }

    fn answer(&mut self) -> Option<Sample> {
        let mut answer = String::new();
        writeln!(self.process.stdin.as_ref()?).ok()?;
        self.answers.read_line(&mut answer).unwrap();
        let numbers: Vec<u64> = answer.split_whitespace().map(|number| number.parse().unwrap()).collect();
        let [checksum, passes, nanoseconds, allocations] = numbers[..] else { return None };
        Some(Sample { checksum, passes, nanoseconds, allocations })
    }
}

impl Drop for Baseline {
    fn drop(&mut self) {
        // This closes the process's input, which ends `serve`.
        _ = self.process.wait();
    }
}

/// Answers each request with a sample, until the input is closed.
pub fn serve(mut sample: impl FnMut() -> Sample) {
    for _ in io::stdin().lines().map_while(Result::ok) {
        let Sample { checksum, passes, nanoseconds, allocations } = sample();
        println!("{checksum} {passes} {nanoseconds} {allocations}");
    }
}
