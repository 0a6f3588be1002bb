//! How many tests a run's output says passed and failed. It is for showing, and no verdict rests on it.

use super::counts::Counts;
use super::output::plain_lines;
use super::summary::Shown;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TestCounts {
    pub passed: u32,
    pub failed: u32,
}

/// Adds up the summaries, of which Cargo prints one for each test program. Nothing if there is none, as from Go.
pub fn count_tests(output: &str, shown: &Shown) -> Option<TestCounts> {
    // A pipe may have dropped some of them.
    if *shown != Shown::All && (*shown != Shown::End || output.contains("test result: ")) {
        return None;
    }
    let summaries: Vec<Counts> = plain_lines(output)
        .filter_map(|line| Counts::of(&line.to_ascii_lowercase()))
        .filter(|counts| !counts.of_files)
        .collect();
    let sum = |count: fn(&Counts) -> u64| summaries.iter().map(count).sum::<u64>();
    let failed = sum(|counts| counts.failed + counts.errors);
    let passed = match summaries.iter().any(|counts| counts.passed.is_some()) {
        true => sum(|counts| counts.passed.unwrap_or(0)),
        // unittest says how many ran, and then how many did not pass.
        false => {
            sum(|counts| counts.total.unwrap_or(0)).saturating_sub(failed + sum(|counts| counts.skipped))
        }
    };
    (passed + failed > 0).then_some(TestCounts { passed: passed as u32, failed: failed as u32 })
}
