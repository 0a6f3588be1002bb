//! Tools that are a check, or a formatter, in themselves.

mod options;
mod runner;
mod table;

use super::{Act, Launched};

/// The words that start each tool that is a check whatever its arguments.
pub(crate) fn starts() -> impl Iterator<Item = &'static str> {
    table::RUNNERS.iter().filter(|runner| runner.needs.is_empty()).flat_map(|runner| runner.starts.split('|'))
}

pub(super) fn acts(launch: &Launched) -> Option<Vec<Act>> {
    let among = |starts: &str| starts.split('|').any(|start| launch.arguments_after(start.trim()).is_some());
    if among(table::HARMLESS) {
        return Some(vec![Act::Harmless]);
    }
    if among(table::UNKNOWN) {
        return Some(vec![Act::Unknown]);
    }
    table::RUNNERS.iter().find_map(|runner| runner.acts(launch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_its_runners_check() {
        for runner in table::RUNNERS {
            assert!(!runner.examples.is_empty(), "{} has no example", runner.name());
            for example in runner.examples {
                let argv: Vec<String> = example.split(' ').map(str::to_owned).collect();
                let acts = crate::checks::acts(&argv);
                let [Act::Check(check)] = &acts[..] else { panic!("{example}: {acts:?}") };
                assert_eq!(
                    (check.kind, check.ecosystem, check.inconclusive),
                    (runner.kind, runner.ecosystem, None),
                    "{example}"
                );
            }
        }
    }
}
