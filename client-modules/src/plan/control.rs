//! The dropdown in the composer.

use leptos::html::Span;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use tiller_plan::{Control, ControlInput, PlanMode, PlanProjection, PlanStatus, mode_to_carry};
use tiller_shortcut::Shortcut;
use tiller_text::say;
use tsify::Tsify;

use super::{StatusQuery, choices, row_state, setting};
use crate::app::lang;
use crate::bridge::call;
use crate::ui::{Choice, Dropdown, Look};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
pub struct PlanControlProps {
    pub session: String,
    /// The session that started it, if it is a subagent.
    #[tsify(optional)]
    pub parent: Option<String>,
    #[tsify(optional)]
    pub projection: Option<PlanProjection>,
    /// What the new-session screen showed before another workspace was chosen there.
    #[tsify(optional)]
    pub carried: Option<PlanProjection>,
    pub locked: bool,
    /// Counts presses of the shortcut.
    pub presses: u32,
    /// Counts reconnections and changes of preset, which outdate what the server said.
    pub epoch: u32,
}

#[derive(Serialize)]
struct ModeCommand {
    session: String,
    line: &'static str,
}

#[derive(Serialize)]
struct JobToStop {
    session: String,
    job: String,
}

/// Before a job's id in the menu.
const STOP_JOB: &str = "stop ";
const STOP: &str = "M4 4h8v8H4z";

#[derive(Clone, Copy)]
struct Switcher {
    props: Signal<PlanControlProps>,
    state: RwSignal<State>,
}

#[derive(Default)]
struct State {
    status: Option<PlanStatus>,
    requested: Option<PlanMode>,
    sending: bool,
    refusal: Option<String>,
    /// Counts questions to the server, so that a late answer cannot replace a newer one.
    asked: u32,
}

impl Switcher {
    fn control(self) -> Control {
        let (props, state) = (self.props.read(), self.state.read());
        Control::of(&ControlInput {
            projection: props.projection,
            status: state.status.clone(),
            requested: state.requested,
            locked: props.locked,
        })
    }

    fn switch(self, mode: PlanMode) {
        let was_sending = self.state.try_update(|state| {
            (state.requested, state.refusal) = (Some(mode), None);
            std::mem::replace(&mut state.sending, true)
        });
        if was_sending == Some(false) {
            spawn_local(async move { _ = self.send(mode).await });
        }
    }

    /// One command at a time, until the host has the latest choice. `None` once the view is gone.
    async fn send(self, mut mode: PlanMode) -> Option<()> {
        let session = self.props.try_with_untracked(|props| props.session.clone())?;
        let refusal = loop {
            let line = if mode == PlanMode::Plan { "/plan" } else { "/plan off" };
            let answer = call("host/command", &ModeCommand { session: session.clone(), line }).await;
            match (answer, self.state.try_with_untracked(|state| state.requested)?) {
                (Ok(Some::<String>(_)), Some(latest)) if latest != mode => mode = latest,
                (Ok(Some(_)), _) => break None,
                (Ok(None), _) => {
                    break Some(say!(untrack(lang), "this session has no /plan", "此会话没有 /plan 命令"));
                }
                (Err(why), _) => break Some(why),
            }
        };
        self.state.try_update(|state| {
            state.sending = false;
            state.requested.take_if(|_| refusal.is_some());
            state.refusal =
                refusal.map(|why| say!(untrack(lang), "Could not switch: {why}", "无法切换：{why}"));
        })?;
        // The projection travels apart from the command's answer. One more round trip lets it arrive.
        self.refresh().await;
        self.state.try_update(|state| _ = state.requested.take_if(|_| !state.sending))
    }

    async fn refresh(self) -> Option<()> {
        let PlanControlProps { session, parent, .. } = self.props.try_get_untracked()?;
        let asked = self.state.try_update_untracked(|state| {
            state.asked += 1;
            state.asked
        })?;
        let query = StatusQuery { session: Some(session), parent };
        let status: PlanStatus = call("plan/status", &query).await.ok()?;
        let sets_model = status.sets_model;
        self.state.try_update(|state| (state.asked == asked).then(|| state.status = Some(status)))??;
        // The server has selected the mode's model by now, and the host's selector does not notice.
        if !sets_model {
            return None;
        }
        call("host/reload-model", &query.session).await.ok()
    }

    /// The modes, and under them a way to stop each job that began in Build.
    fn menu(self) -> Vec<Choice> {
        let enforced = self.control().enforced;
        let mut menu = choices(enforced, true);
        let state = self.state.read();
        let Some(status) = state.status.as_ref() else { return menu };
        if let (Some(plan), Some(level)) =
            (menu.iter_mut().find(|it| it.id == PlanMode::Plan.id()), status.level)
        {
            plan.detail.extend(["\n", level.summary().get(lang())]);
        }
        menu.extend(status.jobs.iter().map(|job| Choice {
            detail: say!(
                lang(),
                "Began in Build, so it can still change files",
                "在 Build 模式下启动，仍可修改文件"
            ),
            icon: Some(STOP),
            is_action: true,
            ..Choice::new([STOP_JOB, &job.id].concat(), stop_label(&job.name()))
        }));
        menu
    }

    async fn stop(self, job: String) -> Option<()> {
        let session = self.props.try_with_untracked(|props| props.session.clone())?;
        if let Err(why) = call::<(), _>("plan/stop-job", &JobToStop { session, job }).await {
            self.state.try_update(|state| state.refusal = Some(why))?;
        }
        self.refresh().await
    }

    fn problem(self) -> Option<String> {
        let state = self.state.read();
        let model_problem = || {
            let why = state.status.as_ref()?.model_problem.as_deref()?;
            Some(say!(lang(), "Model not switched: {why}", "模型未切换：{why}"))
        };
        state.refusal.clone().or_else(model_problem)
    }
}

fn stop_label(job: &str) -> String {
    say!(lang(), "Stop {job}", "停止 {job}")
}

pub fn plan_control(props: Signal<PlanControlProps>) -> AnyView {
    let switcher = Switcher { props, state: RwSignal::default() };
    let control = Memo::new(move |_| switcher.control());
    let element = NodeRef::<Span>::new();

    let row = row_state();
    let session_state = Memo::new(move |_| props.with(|props| (props.projection, props.epoch)));
    Effect::new(move || {
        // Reading, unlike `track`, makes a memo compute and so subscribe.
        drop(row.read());
        session_state.get();
        switcher.state.update(|state| state.refusal = None);
        spawn_local(async move { _ = switcher.refresh().await });
    });

    let PlanControlProps { carried, projection, .. } = props.get_untracked();
    let default = PlanMode::of_id(&untrack(|| setting("defaultMode")));
    if let Some(mode) = carried.and_then(|before| mode_to_carry(before, projection, default)) {
        switcher.switch(mode);
    }

    Effect::new(move |seen: Option<u32>| {
        let presses = props.read().presses;
        let Control { mode, disabled, .. } = control.get_untracked();
        if seen.is_some_and(|seen| presses.wrapping_sub(seen) % 2 == 1) && !disabled {
            switcher.switch(mode.other());
            // An open question covers the composer, and a switch must not go unseen.
            if element.get_untracked().is_some_and(|element| element.offset_width() == 0) {
                let name = mode.other().name();
                let text = say!(untrack(lang), "Switching to {name}", "正在切换到 {name}");
                drop(call::<(), _>("host/announce", &text));
            }
        }
        presses
    });

    let hint = move || {
        let Control { hint, disabled, .. } = control.get();
        let (hint, shortcut) = (hint.get(lang()), setting("shortcut"));
        if disabled || shortcut == Shortcut::OFF { hint.into() } else { format!("{hint} ({shortcut})") }
    };
    let on_select = Callback::new(move |id: String| {
        if let Some(job) = id.strip_prefix(STOP_JOB).map(String::from) {
            return spawn_local(async move { _ = switcher.stop(job).await });
        }
        let mode = PlanMode::of_id(&id);
        if mode != control.get_untracked().mode {
            switcher.switch(mode);
        }
    });
    // Nothing tells the page that a job has ended.
    let recheck_jobs = move || {
        if switcher.state.with_untracked(|state| state.status.as_ref().is_some_and(|it| !it.jobs.is_empty()))
        {
            spawn_local(async move { _ = switcher.refresh().await });
        }
    };
    let problem = move || {
        switcher.problem().map(
            |text| view! { <span class="tiller-error" role="alert" title=text.clone()>{text.clone()}</span> },
        )
    };
    view! {
        <span
            class="tiller-plan"
            node_ref=element
            on:pointerenter=move |_| recheck_jobs()
            on:focusin=move |_| recheck_jobs()
            data-mode=move || control.get().mode.id()
            data-pending=move || control.get().pending
        >
            <Dropdown
                look=Look::Composer
                choices=Memo::new(move |_| switcher.menu())
                selected=Signal::derive(move || control.get().mode.id().to_string())
                on_select
                label=Signal::derive(|| say!(lang(), "Mode", "模式"))
                disabled=Signal::derive(move || control.get().disabled)
                hint=Signal::derive(hint)
            />
            {problem}
        </span>
    }
    .into_any()
}
