//! A stored text as a model is given it: in a fence, and shortened if it does not fit.

use tiller_text::fenced;

use crate::fit::{self, TOKEN};
use crate::wire::{HandoffKind, NodeId};

/// About what a heading's fence and the note on a shortened text take.
const FRAME: usize = 60 * TOKEN;
/// Less than this of a text says nothing.
const LEAST_SHOWN: usize = 40 * TOKEN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// The person's: a topic, what they said at a split, or a constraint.
    Words,
    Handoff(HandoffKind),
}

impl Part {
    pub const ALL: [Self; 4] = [
        Self::Words,
        Self::Handoff(HandoffKind::Inherited),
        Self::Handoff(HandoffKind::State),
        Self::Handoff(HandoffKind::Conclusion),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Handoff(HandoffKind::Inherited) => "inherited",
            Self::Handoff(HandoffKind::State) => "state",
            Self::Handoff(HandoffKind::Conclusion) => "conclusion",
        }
    }
}

pub(crate) struct Quote<'a> {
    pub of: NodeId,
    pub part: Part,
    pub heading: String,
    pub text: &'a str,
    /// The reader's task depends on it, so it gets room before others' news.
    pub essential: bool,
}

pub(crate) enum Fitted {
    Whole(String),
    Shortened(String),
    LeftOut,
}

impl Quote<'_> {
    fn size(&self) -> usize {
        fit::size(&self.heading) + fit::size(self.text) + 4 * TOKEN
    }

    fn within(&self, share: usize) -> Fitted {
        let Self { of, part, heading, text, .. } = self;
        if self.size() <= share {
            return Fitted::Whole(format!("{heading}:\n{}", fenced(text)));
        }
        let room = share.saturating_sub(fit::size(heading) + FRAME);
        if room < LEAST_SHOWN {
            return Fitted::LeftOut;
        }
        let (head, tail) = fit::ends(text, room);
        let offset = head.chars().count();
        let left_out = text.chars().count() - offset - tail.chars().count();
        Fitted::Shortened(format!(
            "{heading}:\n{}\nShortened to fit. The rest: brainstorm_read {{\"node\":{},\"part\":\"{}\",\"offset\":{offset}}}",
            fenced(&format!("{head}\n[{left_out} characters left out]\n{tail}")),
            of.0,
            part.name()
        ))
    }
}

/// Each quote as it fits `room`, in order.
pub(crate) fn fit_all(quotes: &[&Quote], room: usize) -> Vec<Fitted> {
    let sizes = |essential: bool| -> Vec<usize> {
        quotes.iter().filter(|quote| quote.essential == essential).map(|quote| quote.size()).collect()
    };
    let (essential, news) = (sizes(true), sizes(false));
    let kept_for_news = news.iter().sum::<usize>().min(room / 4);
    let for_essential = essential.iter().sum::<usize>().min(room - kept_for_news);
    let shares = [fit::share(news, room - for_essential), fit::share(essential, for_essential)];
    quotes.iter().map(|quote| quote.within(shares[usize::from(quote.essential)])).collect()
}
