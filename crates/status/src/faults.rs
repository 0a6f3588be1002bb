//! What the person is told when Tiller itself is in trouble.

use tiller_text::{Lang, Phrase, say};

/// What the page shows without its Wasm, which may not run. The build writes these, by name, into the page's JavaScript.
pub const PAGE_NOTICES: [(&str, Phrase); 9] = [
    ("restart", say!("Tiller was updated. Restart DSH to finish.", "Tiller 已更新。请重启 DSH 以完成更新。")),
    (
        "reload",
        say!("Tiller was updated. Reload this page to finish.", "Tiller 已更新。请刷新此页面以完成更新。"),
    ),
    (
        "stopped",
        say!(
            "Tiller's views kept failing and are off in this page. Its commands still work.",
            "Tiller 的界面反复出错，已在此页面关闭。其命令仍可使用。",
        ),
    ),
    (
        "noWasm",
        say!(
            "This browser does not run WebAssembly, which Tiller's views need. Its commands still work: see /tiller.",
            "此浏览器不运行 WebAssembly，而 Tiller 的界面需要它。其命令仍可使用，见 /tiller。",
        ),
    ),
    ("reloadButton", say!("Reload", "刷新")),
    ("dismissButton", say!("Dismiss", "关闭")),
    ("brainstormTab", say!("Brainstorm", "头脑风暴")),
    ("brainstormAbout", say!("See every direction beside the conversation", "在对话旁查看各个方向")),
    (
        "notListed",
        say!(
            "This page does not list that session yet. Reload it, then try again.",
            "此页面的会话列表中还没有该会话。请刷新页面后重试。"
        ),
    ),
];

/// The server's Wasm has trapped `count` times.
pub fn trapped(count: u32, last: &str, lang: Lang) -> String {
    let times = if count == 1 { "once".into() } else { format!("{count} times") };
    say!(
        lang,
        "Tiller's core failed and was restarted {times}. Please report the last cause: {last}",
        "Tiller 的核心已出错并重启 {count} 次。请报告最近一次的原因：{last}",
    )
}

/// A record is in force, but the host could not write the session's log.
pub fn unsaved(why: &str, lang: Lang) -> String {
    say!(
        lang,
        "This is applied, but DSH could not save it ({why}). It is lost if DSH stops before it can write again.",
        "此操作已生效，但 DSH 未能保存（{why}）。若 DSH 在恢复写入之前退出，它将丢失。",
    )
}
