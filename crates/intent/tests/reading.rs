//! Bans, follow-ups, and input as people really type it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiller_intent::SolProfile::{self, *};
use tiller_intent::{Reading, read};

/// Fails with every text whose reading is not as `expected`.
fn check(previous: Option<SolProfile>, texts: &[&str], expected: impl Fn(Reading) -> bool) {
    let readings = texts.iter().map(|text| (text, read(text, previous)));
    let wrong: Vec<_> =
        readings.filter(|(_, reading)| !expected(*reading)).map(|miss| format!("{miss:?}")).collect();
    assert!(wrong.is_empty(), "after {previous:?}:\n{}", wrong.join("\n"));
}

fn continuing(profile: SolProfile) -> impl Fn(Reading) -> bool {
    move |reading| reading.profile == profile && reading.continues && !reading.forbids_changes
}

#[test]
fn an_outright_ban_forbids_changes() {
    let bans = [
        "change nothing",
        "Don’t change anything.",
        "dont chnage anythign",
        "wait, don't touch any files yet",
        "no changes for now",
        "do not modify anything in this repo",
        "Read-only: where is the config loaded?",
        "make no changes, only report",
        "explain the cache dont change anything",
        "dont change anything just explain the cache",
        "please don't make any changes",
        "We should migrate to Postgres. Don't change anything yet.",
        "Refactor the parser, but don't edit any files, just tell me how",
        "Do a read-only review of the scripts",
        "find the cause without modifying any files",
        "look but don't touch",
        "什么都别改",
        "先不要改",
        "不要修改任何文件",
        "请勿改动任何内容",
        "代码别动，解释一下就行",
        "看看为啥没生效别改代码",
        "只看不改",
        "不要對檔案做任何修改",
    ];
    for previous in [None, Some(Modify), Some(Review)] {
        check(previous, &bans, |reading| reading.forbids_changes && reading.profile.is_read_only());
    }
}

#[test]
fn a_limit_is_not_a_ban() {
    let limits = [
        "don't change the API",
        "fix it but leave the tests alone",
        "rename it, don't touch anything else",
        "don't change anything in src/",
        "don't change anything but the README",
        "don't change anything, except the version",
        "don't change any tests",
        "don't edit build or deploy files",
        "Apart from the typo, change nothing",
        "in the vendor folder, don't change anything",
        "don't edit anything that is generated",
        "fix it if it's broken. If it's fine, change nothing",
        "reformat it without changing anything",
        "update the README, no code changes",
        "don't change anything yet. Read the tests, then fix the bug",
        "make the field read-only",
        "add a created_at column, read only",
        "that file is generated, don't touch it",
        "don't charge anything",
        "no change",
        "don't be afraid to change anything",
        "the formatter should not change anything",
        "don't change anything unrelated",
        "don't change anything unless you have to",
        "don't change anything you don't have to",
        "add the flag. By default, don't change anything",
        "don't write any comments",
        "add a dry-run mode: print the plan and don't modify any files",
        "don't only explain, change anything you need",
        "不要改接口",
        "测试不用改",
        "别改其他文件",
        "这个文件不要改",
        "配置文件别动",
        "测试目录不要改任何文件",
        "改好就行，别的什么都别动",
        "把字段设为只读",
        "不要改太多",
        "别改了又改",
    ];
    for previous in [None, Some(Modify)] {
        check(previous, &limits, |reading| !reading.forbids_changes && !reading.profile.is_read_only());
    }
}

#[test]
fn a_ban_beside_other_work_only_limits_it() {
    let orders = [
        "commit what's there, don't change anything",
        "commit this, do not modify any files, and tell me the hash",
        "write the failing test first. don't implement anything yet",
        "comments only please, do not change anything",
        "leave everything as is, only the title needs to be different",
        "Fix the bug. Don't touch any files. I mean other than parser.rs",
        "don't touch anything yet... actually nvm go ahead",
        "dry run mode: don't write any files",
        "什么都别改，直接提交",
        "写个测试复现一下，先别修",
        "这不是有 bug 吗，还不快修",
    ];
    check(None, &orders, |reading| !reading.forbids_changes && !reading.profile.is_read_only());
    let put_off = [
        "Add a cache. Don't change anything yet.",
        "analysis only, don't change anything",
        "给登录加个验证码，先别改，说说思路",
    ];
    check(None, &put_off, |reading| reading.forbids_changes);
}

#[test]
fn a_question_outweighs_only_the_work_it_is_about() {
    let orders = [
        "update docs, then summarize",
        "I need the export to include refunds, is that doable?",
        "i want to add oauth login. let me know if you need anything",
        "why is there no test for this? there should be one",
        "read the port from an env var",
        "write a script that generates a weekly report",
        "make a todo list",
        "更新文档，然后告诉我改了啥",
        "哪里有问题改哪里",
        "看看 TODO 里还剩啥，挨个做了",
    ];
    check(None, &orders, |reading| !reading.profile.is_read_only());
    let questions = ["I want to add a cache, how would I go about it?", "我想加个缓存，一般怎么做"];
    check(None, &questions, |reading| reading.profile == Answer);
}

/// The examples beside the rules in `decide.rs`.
#[test]
fn each_kind_of_read_only_work_gets_its_profile() {
    let reviews = ["Review my diff", "check my diff thoroughly", "Check this for bugs", "Look at my branch"];
    check(None, &reviews, |reading| reading.profile == Review);
    let diagnoses = [
        "thoughts on the cause?",
        "Investigate the crash thoroughly",
        "Debug the importer",
        "Why do I get a segfault?",
        "Why is the total 3?",
        "Explain this\nTraceback (most recent call last):",
        "Find the commit that broke it",
        "Where does it hang?",
    ];
    check(None, &diagnoses, |reading| reading.profile == Diagnose);
    let analyses = [
        "Explain the scheduler in depth",
        "What are the pros and cons of each approach to sharding the orders table?",
        "Evaluate moving to Postgres",
        "Analyse the billing module",
    ];
    check(None, &analyses, |reading| reading.profile == DeepAnalysis);
    let answers = ["why do we use Redis?", "explain why it is fast", "how do I catch a panic?"];
    check(None, &answers, |reading| reading.profile == Answer);
}

#[test]
fn a_description_is_not_a_ban() {
    let descriptions = [
        "I didn't change anything, why is it failing?",
        "explain why these flags don't change anything",
        "git status shows no changes, why?",
        "how do I upgrade without changing any code?",
        "why is the file system read-only?",
        "what happens if I don't change anything?",
        "why do my edits change nothing",
        "what does \"do not modify any files\" mean here?",
        "explain this\n```\n# do not change anything\n```",
        "> don't change anything\nwho wrote that?",
        "I reran it, no changes. why?",
        "tell me which files I should not touch",
        "我什么都没改，为什么挂了",
        "为什么这里不用改代码",
        "要不要改代码？",
        "不改代码能实现吗",
        "不改代码，能实现吗？",
        "为什么是只读模式",
    ];
    check(None, &descriptions, |reading| !reading.forbids_changes);
}

#[test]
fn pasted_material_gives_no_orders() {
    let questions = [
        "what does this do?\n```sh\nremove the cache; fix it\n```",
        "explain:\n~~~\ndelete all the rows\n~~~",
        "what is meant by 'fix it. delete the rest'?",
        "explain this\nconst a = update(b);\n    remove the old one",
        "npm ERR! Please update your lockfile\nwhy?",
        "「請修復，然後刪除」是什麼意思",
        "explain\n```\nadd a test",
        "review this\n@@ -1,2 +1,2 @@\n-remove the flag\n+add the flag",
    ];
    check(None, &questions, |reading| reading.profile.is_read_only());
    let orders = [
        "```\nwhy does this fail? explain\n```\nfix",
        "TypeError: x is not a function please fix",
        "TypeError: x is null 帮我修一下",
    ];
    check(None, &orders, |reading| reading.profile == Modify);
}

#[test]
fn a_go_ahead_may_write() {
    let go_aheads = [
        "yes",
        "yes, go ahead",
        "OK do it",
        "sounds good!",
        "option 2",
        "go with the second one",
        "fix them",
        "ok fix it",
        "apply that",
        "yes please",
        "👍",
        "lgtm, proceed",
        "great, implement your plan",
        "sure, but leave the tests alone",
        "go ahead and tell me when it's done",
        "ok now you can edit",
        "好的",
        "可以，改吧",
        "就按你说的来",
        "方案二",
        "嗯 動手吧",
        "都修了吧",
        "sí",
    ];
    for previous in [Answer, Diagnose, Review, DeepAnalysis, Modify] {
        check(Some(previous), &go_aheads, continuing(Modify));
    }
    check(Some(Frontend), &go_aheads, continuing(Frontend));
    check(None, &go_aheads, |reading| reading.profile == Modify && !reading.continues);
}

#[test]
fn a_follow_up_keeps_its_task() {
    let neutral = [
        "continue",
        "继续",
        "繼續",
        "ok, keep going",
        "thanks",
        "tell me more",
        "what else?",
        "ok thanks",
        "",
        "can you explain that?",
    ];
    for previous in [Answer, Diagnose, Review, DeepAnalysis, Modify, Frontend] {
        check(Some(previous), &neutral, continuing(previous));
    }
    let during_work = [
        "still failing",
        "that didn't work",
        "why did you do that?",
        "also add a test",
        "还是不行",
        "再加个参数",
        "don't change the API",
        "no, use a map instead",
    ];
    check(Some(Modify), &during_work, continuing(Modify));
    check(Some(Frontend), &["make it bigger", "a bit more", "再大一点"], continuing(Frontend));
    check(
        Some(Diagnose),
        &["it only happens on Linux", "Error: connect ECONNREFUSED", "还是报错"],
        continuing(Diagnose),
    );
    check(
        Some(Diagnose),
        &["it should retry instead", "I want it gone", "the export button is broken too, sort it out"],
        |reading| !reading.profile.is_read_only(),
    );
}

#[test]
fn a_new_request_starts_a_new_task() {
    let requests = [
        "Add rate limiting to the login endpoint",
        "how does the scheduler pick the next job?",
        "review the payments module",
        "new task: fix it so that uploads resume",
        "the CSV export crashes when a name has a comma",
        "给订单模块写单元测试",
        "换个话题，这个怎么部署",
    ];
    for previous in [Review, Modify, Frontend] {
        for text in requests {
            assert_eq!(read(text, Some(previous)), read(text, None), "{text}");
        }
    }
}

#[test]
fn other_languages_may_write() {
    let texts = [
        "Was ist das? Bitte den Fehler beheben",
        "review を見て修正してください",
        "이 버그 왜 나요? 고쳐줘",
        "pourquoi ça plante ?",
        "почему падает build?",
        "bunu düzeltir misin?",
        "czy możesz to naprawić?",
        "sửa lỗi này được không?",
    ];
    for previous in [None, Some(Review)] {
        check(previous, &texts, |reading| reading.profile == Modify);
    }
}

#[test]
fn the_way_it_is_typed_does_not_matter() {
    let widen =
        |c: char| if c.is_ascii_punctuation() { char::from_u32(c as u32 + 0xFEE0).unwrap() } else { c };
    for line in include_str!("cases/plain.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = case["text"].as_str().unwrap();
        let variants = [
            text.to_uppercase(),
            text.to_lowercase(),
            text.replace('\n', "\r\n") + "\r\n",
            text.replace("n't", "nt"),
            text.replace('\'', "’"),
            text.replace(' ', "  "),
            text.chars().map(widen).collect(),
        ];
        check(None, &variants.each_ref().map(String::as_str), |reading| reading == read(text, None));
    }
}

#[test]
fn both_ends_of_a_huge_message_are_read() {
    let paste = format!("```\n{}```", "delete the row, 删除这一行\n".repeat(100_000));
    assert!(read(&format!("Explain this. Change nothing.\n{paste}"), None).forbids_changes);
    assert_eq!(read(&format!("{paste}\nexplain this"), None).profile, Answer);
    assert_eq!(read(&format!("explain this\n{paste}\nthen fix it"), None).profile, Modify);
    for unit in ["“", "'a ", "don't ", "改", "edit, ", "(", "```\n", "chnage ", "做", "不"] {
        assert!(!read(&unit.repeat(200_000), None).continues);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_a_consistent_reading(
        parts in prop::collection::vec(prop_oneof![
            4 => prop::sample::select(vec!["don't ", "change ", "anything ", "just ", "why ", "fix it ", "and ", ", ", "?", "\n", "```", "\"", "别", "改", "只", "把", "吗", "yes "]).prop_map(String::from),
            1 => any::<char>().prop_map(String::from),
        ], 0..24),
        previous in prop::option::of(prop::sample::select(vec![Answer, Review, Modify, Frontend])),
    ) {
        let reading = read(&parts.concat(), previous);
        prop_assert!(!reading.forbids_changes || reading.profile.is_read_only());
        prop_assert!(!reading.continues || previous.is_some());
    }
}
