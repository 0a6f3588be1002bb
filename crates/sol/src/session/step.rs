//! What Sol decides at each point of the agent loop.

use serde::{Deserialize, Serialize};
use tiller_text::Lang;

use super::state::SolSession;
use super::task::RunBan;
use crate::evidence::EvidenceNext;
use crate::notice::Tag;
use crate::stop::{STOP_OPENING, Stop};
use crate::{SolCapabilities, SolFailure, SolMode, SolNotice, SolRecord, SolTuning, prompt};

/// What to do about the step that is about to begin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolStep {
    /// The runtime context, which may be empty. It differs from the last step's only when the policy or the
    /// profile does.
    pub context: String,
    /// To enter the conversation with this step.
    pub notices: Vec<SolNotice>,
    /// A line for the person alone.
    pub aside: Option<String>,
    /// End the turn with this reason, for the person, instead of making the request.
    pub stop: Option<String>,
    /// For the agent that a stopped child works for.
    pub for_parent: Option<SolNotice>,
    /// The stop ends when its limit is raised.
    pub resumable: bool,
    /// [`SolSession::tune`] may alter the request.
    pub tunes: bool,
}

impl SolStep {
    /// For a step that the host's own reminder of a repeated call enters with, before the fold has seen it.
    /// The model needs no second warning, so Sol's goes to the person alone.
    pub fn after_reminder(mut self) -> Self {
        let is_loop = |notice: &mut SolNotice| Tag::read(&notice.text) == Some(Tag::Loop);
        let warning = self.notices.extract_if(.., is_loop).next();
        Self { aside: self.aside.or(warning.map(|notice| notice.summary)), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolTuned {
    pub request: SolTuning,
    /// To be written before the request is made.
    pub record: Option<String>,
}

impl SolSession {
    /// `arriving` are the person's messages that enter with this step; the host logs them only afterwards.
    /// `planning`: the step runs in Plan mode, which the host also logs only afterwards.
    pub fn step(&self, arriving: &[String], planning: bool, lang: Lang) -> SolStep {
        if arriving.is_empty() && self.task.read_as.is_some() {
            return self.own_step(planning, lang);
        }
        let mut ahead = self.clone();
        arriving.iter().for_each(|text| ahead.add_message(text));
        ahead.ensure_task();
        ahead.own_step(planning, lang)
    }

    fn own_step(&self, planning: bool, lang: Lang) -> SolStep {
        let config = &self.config;
        let stop = self.stop();
        let mut notices = Vec::new();
        if stop.is_none() {
            notices.extend(self.restores.untold.iter().filter_map(|restore| restore.notice(lang)));
            notices.extend(self.task.loops.to_warn().map(|cycle| SolNotice::looping(cycle, lang)));
            let unwarned =
                self.spending().overruns(config).filter(|it| self.warned[it.budget as usize] != it.limit);
            notices.extend(unwarned.map(|meter| SolNotice::limit(meter, config, lang)));
            let pressure = self.context_limits(None).pressure(self.context.tokens);
            if pressure > self.context.warned {
                notices.push(SolNotice::context(pressure, self.context.tokens, lang));
            }
        }
        let context = self.profile().map(|profile| prompt::context(profile, self.policy(), planning));
        let may_tune = config.sets_effort(self.chosen_mode) || config.max_output_tokens > 0;
        SolStep {
            aside: self.task.loops.to_mention().map(|cycle| cycle.account(lang)),
            tunes: may_tune || self.own_tuning != SolTuning::default(),
            ..self.conclude(context.unwrap_or_default(), notices, stop.as_ref(), lang)
        }
    }

    pub fn child_step(&self, id: &str, lang: Lang) -> SolStep {
        let loops = self.children.get(id).map(|child| &child.loops);
        let stop = loops.and_then(|loops| loops.to_stop()).map(Stop::Loop).or_else(|| self.stop());
        let warning = loops.and_then(|loops| loops.to_warn()).map(|cycle| SolNotice::looping(cycle, lang));
        let context = prompt::child_context(self.policy(), self.planning);
        SolStep {
            for_parent: stop.as_ref().map(|stop| SolNotice::child_stopped(id, stop, &self.config, lang)),
            resumable: false,
            ..self.conclude(context, Vec::from_iter(warning), stop.as_ref(), lang)
        }
    }

    fn conclude(
        &self,
        context: String,
        mut notices: Vec<SolNotice>,
        stop: Option<&Stop>,
        lang: Lang,
    ) -> SolStep {
        notices.extend(stop.map(|stop| SolNotice::stopped(stop, &self.config, lang)));
        let opening = STOP_OPENING.get(lang);
        SolStep {
            context,
            notices,
            stop: stop.map(|stop| format!("{opening}{}", stop.explain(&self.config, lang))),
            aside: None,
            for_parent: None,
            resumable: matches!(stop, Some(Stop::Budget(_))),
            tunes: false,
        }
    }

    /// The model means to stop, in a task that may change files.
    pub(super) fn has_stopped_building(&self) -> bool {
        self.turn.is_some_and(|turn| turn.concluded)
            && !self.planning
            && !self.policy().denies_changes()
            // It is waiting for them, and will be woken when they finish.
            && !self.children.are_working()
    }

    /// Whether the model may have to be sent back.
    pub(super) fn may_send_back(&self) -> bool {
        self.has_stopped_building()
            && self.task.changed_lately
            && self.task.has_news
            && self.task.fix_rounds < self.config.max_fix_rounds
            && self.test_ban == RunBan::None
    }

    /// What sends the model back when it stops with its changes unverified. `output` is that of Sol's last run
    /// of its own, if that failed.
    pub fn send_back(&self, output: Option<&str>, lang: Lang) -> Option<SolNotice> {
        let (verdict, next) =
            self.may_send_back().then(|| self.evidence.owed_by_model(self.evidence_context()))??;
        let notice =
            SolNotice::check(verdict, &next, self.task.fix_rounds + 1, self.config.max_fix_rounds, lang);
        Some(match (next, output) {
            (EvidenceNext::Fix { .. }, Some(output)) => notice.with_output(output),
            _ => notice,
        })
    }

    /// What wakes a session that a limit stopped, once nothing stops it any more and its task is not forgotten.
    pub fn resumption(&self, lang: Lang) -> Option<SolNotice> {
        (self.task.paused && self.stop().is_none()).then(|| SolNotice::resumed(lang))
    }

    /// A limit ended the last turn and still stands, so the person is told that raising it resumes the work.
    pub fn awaits_limit(&self) -> bool {
        self.task.paused && matches!(self.stop(), Some(Stop::Budget(_)))
    }

    /// The limit that ended the last turn has been raised, and nothing has woken the session.
    pub(crate) fn can_continue(&self) -> bool {
        self.task.paused && self.turn.is_none() && self.stop().is_none()
    }

    /// Whether the host may retry a failed request, the session's own or a child's.
    pub fn allows_retry(&self, child: Option<&str>, failure: &SolFailure) -> bool {
        let streak = match child {
            Some(id) => self.children.get(id).map(|child| child.failures).unwrap_or_default(),
            None => self.failures,
        };
        streak.allows_retry(failure, &self.config)
    }

    /// `model` is absent when Sol no longer governs the session, and only takes back what it set.
    pub fn tune(&self, mut request: SolTuning, model: Option<&SolCapabilities>) -> SolTuned {
        let wanted =
            model.map(|model| SolTuning::wanted(self.chosen_mode, model, &self.config)).unwrap_or_default();
        let mut earlier = self.own_tuning.clone();
        // The host seeds each request from the last, so only the record still knows what the person picked.
        if earlier.reasoning_effort.take_if(|own| request.reasoning_effort.as_ref() == Some(own)).is_some() {
            request.reasoning_effort = self.displaced_effort.clone();
        }
        // Such a mode was confirmed for its effort, so it wins over the picker's.
        let insists =
            self.chosen_mode.is_some_and(SolMode::is_about_effort) && wanted.reasoning_effort.is_some();
        let displaced = request.reasoning_effort.take_if(|_| insists);
        let (request, own) = request.fill(wanted, &earlier);
        let is_news = own != self.own_tuning || displaced != self.displaced_effort;
        SolTuned { request, record: is_news.then(|| SolRecord::Tuned { own, displaced }.json()) }
    }
}
