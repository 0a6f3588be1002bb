//! Notices when calls, and their results, repeat. Keeps a few hashes and nothing of their text.

use std::hash::{DefaultHasher, Hasher};

use tiller_text::{Lang, say};

/// The most calls that one round of a cycle may have.
const LONGEST_CYCLE: usize = 6;
const ROUNDS_TO_WARN: usize = 4;
const ROUNDS_TO_STOP: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Loop {
    /// Calls in one round.
    pub length: usize,
    pub rounds: usize,
}

impl Loop {
    pub(crate) fn account(self, lang: Lang) -> String {
        let Self { length, rounds } = self;
        match length {
            1 => say!(
                lang,
                "Loop: the same call was repeated {rounds} times with the same result.",
                "循环：同一调用重复了 {rounds} 次，结果相同。"
            ),
            _ => say!(
                lang,
                "Loop: the same {length} calls were repeated {rounds} times with the same results.",
                "循环：同样的 {length} 个调用重复了 {rounds} 轮，结果相同。"
            ),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LoopWatch {
    /// The latest first.
    recent: [Option<u64>; LONGEST_CYCLE],
    /// At `n`: how many calls in a row were the same as the call `n + 1` before them.
    echoes: [usize; LONGEST_CYCLE],
    warned: bool,
    /// The warning was the host's, which the person does not see.
    reminded: bool,
}

impl LoopWatch {
    pub fn see(&mut self, fingerprint: u64) {
        for (echoes, earlier) in self.echoes.iter_mut().zip(self.recent) {
            *echoes = if earlier == Some(fingerprint) { *echoes + 1 } else { 0 };
        }
        self.recent.rotate_right(1);
        self.recent[0] = Some(fingerprint);
        // The host can warn before Sol would.
        self.warned &= self.found().is_some() || (self.reminded && self.echoes[0] > 0);
        self.reminded &= self.warned;
    }

    pub fn found(&self) -> Option<Loop> {
        let cycles =
            self.echoes.iter().zip(1..).map(|(echoes, length)| Loop { length, rounds: echoes / length + 1 });
        cycles.into_iter().find(|cycle| cycle.rounds >= ROUNDS_TO_WARN)
    }

    pub fn note_warning(&mut self) {
        self.warned = true;
    }

    pub fn note_reminder(&mut self) {
        self.reminded |= !self.warned;
        self.warned = true;
    }

    /// The loop that Sol would warn of now, had the host not done so.
    pub fn to_mention(&self) -> Option<Loop> {
        self.found().filter(|cycle| self.reminded && cycle.rounds == ROUNDS_TO_WARN)
    }

    pub fn to_warn(&self) -> Option<Loop> {
        self.found().filter(|_| !self.warned)
    }

    /// Never before the warning, even when one reply held all the repeats.
    pub fn to_stop(&self) -> Option<Loop> {
        self.found().filter(|cycle| self.warned && cycle.rounds >= ROUNDS_TO_STOP)
    }
}

/// A check's timings differ on every run and say nothing about progress, so they are left out.
pub(crate) fn fingerprint(tool: &str, arguments: &str, output: &str, is_check: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut add = |part: &str| {
        hasher.write(part.as_bytes());
        hasher.write_u8(0xff);
    };
    add(tool);
    add(arguments);
    if is_check {
        output.split_whitespace().filter(|word| !is_timing(word)).for_each(add);
    } else {
        add(output);
    }
    hasher.finish()
}

/// `0.31s`, `(12ms)`, `41.7`, `10:32:07`; but not `3` or `src/a.rs:12:5`.
fn is_timing(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let figure = word.trim_end_matches(['m', 's', 'µ']);
    figure.starts_with(|c: char| c.is_ascii_digit())
        && figure.chars().all(|c| c.is_ascii_digit() || ".:m".contains(c))
        && !word.chars().all(|c| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Warns as soon as that is due, and gives the number of calls made before the stop.
    fn stopped_after(calls: impl IntoIterator<Item = u64>) -> Option<usize> {
        let mut watch = LoopWatch::default();
        let stops = |call| {
            watch.see(call);
            let stop = watch.to_stop().is_some();
            if watch.to_warn().is_some() {
                watch.note_warning();
            }
            stop
        };
        calls.into_iter().position(stops).map(|at| at + 1)
    }

    #[test]
    fn a_warning_lapses_when_the_loop_is_left() {
        assert_eq!(stopped_after([1; 7].into_iter().chain([2]).chain([1; 7])), None);
    }

    #[test]
    fn nothing_stops_unwarned() {
        let mut watch = LoopWatch::default();
        (0..20).for_each(|_| watch.see(1));
        assert_eq!((watch.to_stop(), watch.to_warn()), (None, Some(Loop { length: 1, rounds: 20 })));
    }

    #[test]
    fn only_a_checks_timings_are_ignored() {
        let run = |output, is_check| fingerprint("bash", "npm test", output, is_check);
        let first = "Start at 10:32:07\n1 failed (12ms) in 0.31s, duration_ms 41.7";
        let second = "Start at 10:32:19\n1 failed (9ms) in 1m2.5s, duration_ms 40.25";
        assert_eq!(run(first, true), run(second, true));
        assert_ne!(run(first, false), run(second, false));
        assert_ne!(run("2 failed", true), run("1 failed", true));
        assert_ne!(run("at a.rs:12:5", true), run("at a.rs:14:5", true));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_short_cycle_is_stopped_within_ten_rounds(cycle in prop::collection::vec(0..4u64, 1..=LONGEST_CYCLE)) {
            prop_assert!(stopped_after(cycle.repeat(10)).is_some());
        }

        #[test]
        fn a_cycle_with_one_changing_result_goes_on(cycle in prop::collection::vec(0..4u64, 0..LONGEST_CYCLE)) {
            prop_assert_eq!(stopped_after((10..60).flat_map(|poll| cycle.iter().copied().chain([poll]))), None);
        }
    }
}
