//! What "allow for this session" covers.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

use crate::{CallEffect, Finding, GateRequest, examine};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GateGrant {
    /// A tool, whatever its arguments.
    Tool { name: String },
    /// Tests, builds and linters that start with these words. Any other command that starts so is not covered.
    Commands { prefixes: Vec<String> },
    /// One command line or program, to the letter.
    Exact { tool: String, input: String, workdir: Option<String> },
}

/// A grant as it is written to the session's log.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct GrantRecord {
    pub args: String,
    /// For the transcript.
    pub line: String,
}

const RECORD_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    v: u32,
    /// A fork copies the log, but is another session.
    session: String,
    grant: GateGrant,
}

impl GateGrant {
    pub fn record(self, session: &str, lang: Lang) -> GrantRecord {
        let what = match &self {
            Self::Tool { name } => name.clone(),
            Self::Commands { prefixes } => prefixes.join(", "),
            Self::Exact { tool, .. } => {
                say!(lang, "that exact {tool} call", "相同的 {tool} 调用")
            }
        };
        let stored = Stored { v: RECORD_VERSION, session: session.into(), grant: self };
        GrantRecord {
            args: serde_json::to_string(&stored).unwrap_or_default(),
            line: say!(lang, "Allowed for this session: {what}", "本会话内已允许：{what}"),
        }
    }

    /// `None` for a record that is malformed, of another version, or of another session.
    pub fn from_record(args: &str, session: &str) -> Option<Self> {
        let stored: Stored = serde_json::from_str(args).ok()?;
        (stored.v == RECORD_VERSION && stored.session == session).then_some(stored.grant)
    }

    pub(crate) fn of(request: &GateRequest, finding: &Finding) -> Self {
        if checks_with(request, finding, &finding.prefixes) {
            Self::Commands { prefixes: finding.prefixes.clone() }
        } else {
            Self::narrowest(request)
        }
    }

    fn narrowest(GateRequest { call, .. }: &GateRequest) -> Self {
        let tool = call.tool.clone();
        match call.script() {
            Some(input) => Self::Exact { tool, input: input.into(), workdir: call.workdir.clone() },
            None => Self::Tool { name: tool },
        }
    }

    /// Tells the person what they would be agreeing to.
    pub(crate) fn promise(&self, lang: Lang) -> String {
        match self {
            Self::Tool { .. } => say!(lang, "This tool, with any arguments.", "此工具，参数不限。"),
            Self::Commands { prefixes } => {
                let listed = prefixes.join(say!("” or “", "”或“").get(lang));
                say!(lang, "Checks that start with “{listed}”.", "以“{listed}”开头的检查。")
            }
            Self::Exact { .. } => say!(lang, "Exactly this call.", "仅限完全相同的调用。"),
        }
    }
}

pub(crate) fn covers(request: &GateRequest, finding: &Finding) -> bool {
    let prefixes = request.grants.iter().flat_map(|grant| match grant {
        GateGrant::Commands { prefixes } => prefixes.as_slice(),
        GateGrant::Tool { .. } | GateGrant::Exact { .. } => &[],
    });
    let prefixes: Vec<String> = prefixes.cloned().collect();
    // 0.1.0 stored prefixes for scripts too. Such a prefix still covers a line that equals it.
    let line = request.call.script().filter(|_| request.call.workdir.is_none());
    let is_prefix = line.is_some_and(|line| prefixes.iter().any(|it| it == line.trim()));
    request.grants.contains(&GateGrant::narrowest(request))
        || checks_with(request, finding, &prefixes)
        || (is_prefix && reads_given(request, finding, &prefixes))
}

/// A prefix covers only checks, because further words can make any command a change: `manage.py flush`,
/// `npm test -- -u`.
fn checks_with(request: &GateRequest, finding: &Finding, prefixes: &[String]) -> bool {
    finding.effect == CallEffect::Checks && reads_given(request, finding, prefixes)
}

/// Whether the call is a plain read once `prefixes` are. No prefix covers a risky call.
pub(crate) fn reads_given(request: &GateRequest, finding: &Finding, prefixes: &[String]) -> bool {
    if prefixes.is_empty() || finding.risk.is_some() {
        return false;
    }
    let mut config = request.config.clone();
    config.allow_commands.extend_from_slice(prefixes);
    examine(&request.call, &config, Lang::En).effect == CallEffect::Reads
}
