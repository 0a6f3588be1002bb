//! What stops the work until the person acts: a refused call, or a provider's quota or credentials.

use super::EvidenceBlock;
use super::refusal::Refusal;
use super::state::Evidence;
use crate::recovery::FailureKind;

const MAX_REFUSALS: usize = 4;

impl Evidence {
    pub(super) fn refuse(&mut self, refusal: Refusal) {
        self.refusals.retain(|earlier| earlier.what != refusal.what);
        if self.refusals.len() == MAX_REFUSALS {
            self.refusals.remove(0);
        }
        self.refusals.push(refusal);
    }

    pub fn block(&self, read_only: bool) -> Option<EvidenceBlock> {
        let refusal = self.refusals.last().filter(|_| !read_only);
        self.provider.clone().or_else(|| Some(EvidenceBlock::Refused { what: refusal?.what.clone() }))
    }

    /// A model request failed with the host's failure `code`. Only quota and auth errors block.
    pub fn provider_failed(&mut self, code: &str) {
        match FailureKind::of(code) {
            FailureKind::Quota => self.provider = Some(EvidenceBlock::Quota),
            FailureKind::Auth => self.provider = Some(EvidenceBlock::Auth),
            _ => {}
        }
    }

    pub fn provider_recovered(&mut self) {
        self.provider = None;
    }
}
