//! What each program does, as data. `rule` defines a rule, `index` finds one, and `judge` applies it.

mod awk;
mod builtins;
mod files;
mod git;
mod index;
mod infrastructure;
mod inline;
mod javascript;
mod judge;
mod languages;
mod network;
mod rule;
mod sed;
mod sql;
mod system;
mod text;

pub use files::FIND_VALUES;
pub use index::knows;
pub use judge::{Judgement, is_check, judge};

#[cfg(test)]
mod tests {
    use super::index::TABLES;
    use crate::{Effect, ShellDialect, analyze, why};

    #[test]
    fn every_example_is_judged_as_its_rule_says() {
        let mut wrong = Vec::new();
        for rule in TABLES.iter().copied().flatten() {
            for (examples, reads) in rule.examples.into_iter().zip([true, false]) {
                for example in examples {
                    let analysis = analyze(example, ShellDialect::Bash, &[]);
                    if (analysis.effect == Effect::Read) != reads
                        || analysis.reason.says == why::UNPARSED.says
                    {
                        wrong.push(format!("{example}: {}", analysis.reason.text(Default::default())));
                    }
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn every_rule_has_an_example_of_each_side_it_can_conclude() {
        for rule in TABLES.iter().copied().flatten() {
            for why in rule.cases.iter().map(|(_, why)| why).chain([&rule.otherwise]) {
                let side = usize::from(why.effect > Effect::Read);
                assert!(
                    !rule.examples[side].is_empty(),
                    "{} has no example that {}",
                    rule.commands,
                    why.says.get(Default::default())
                );
            }
        }
    }
}
