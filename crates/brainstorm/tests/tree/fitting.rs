//! What is sent fits the reader's context window, and the rest can be read.

use serde_json::json;
use tiller_brainstorm::*;

use crate::host::*;

/// As DSH counts ASCII, and a token for each other character.
fn tokens(text: &str) -> usize {
    let ascii = text.chars().filter(char::is_ascii).count();
    ascii / 4 + (text.chars().count() - ascii)
}

fn concluded(count: u32, filler: &str) -> Host {
    let mut host = Host::new();
    host.config.max_branches = count;
    let titles: Vec<_> = (1..=count).map(|node| format!("Direction {node}")).collect();
    host.split(ROOT, &titles.iter().map(String::as_str).collect::<Vec<_>>(), "").unwrap();
    for node in 1..=count {
        host.conclude(node, &format!("start-{node}. {} end-{node}.", filler.repeat(7900)));
    }
    host
}

fn read_in(host: &Host, session: &str, arguments: serde_json::Value) -> Result<String, String> {
    result(host.read(session, |forest, situation| {
        read(forest, situation, &arguments.to_string(), host.reader.clone())
    }))
}

#[test]
fn a_notice_takes_at_most_a_quarter_of_the_window_and_names_every_report() {
    for (count, window, filler) in
        [(64, 128_000, "x"), (64, 128_000, "测"), (7, 32_000, "x"), (120, 32_000, "x")]
    {
        let mut host = concluded(count, filler);
        host.reader.window = Some(window);
        host.ok(&format!("merge {}", (1..=count).map(|node| format!("#{node} ")).collect::<String>()));
        let notice = host.step(ROOT);
        assert!(tokens(&notice) <= window as usize / 4, "{count} on {window}: {}", tokens(&notice));
        assert!(tokens(&host.at(ROOT).asked[0]) < 1000);
        for node in 1..=count {
            let shortened =
                notice.contains(&format!("start-{node}. ")) && notice.contains(&format!(" end-{node}."));
            assert!(shortened != notice.contains(&format!("#{node} conclusion")), "#{node} of {count}");
            assert_eq!(shortened, notice.contains(&format!(r#"{{"node":{node},"part":"conclusion""#)));
        }
        assert_eq!(host.step(ROOT), "");
    }
}

#[test]
fn a_fuller_context_gets_less_and_short_texts_stay_whole() {
    let mut host = concluded(3, "x");
    host.ok("correct #2 conclusion: Short and whole.");
    assert!(!host.step(ROOT).contains("left out"));
    host.at(ROOT).receipts = NoticeReceipts::default();
    host.reader = ReaderContext { window: Some(32_000), used: 10_000, entering: "x".repeat(30_000) };
    let notice = host.step(ROOT);
    assert!(tokens(&notice) <= 2000);
    assert_has(&notice, "\nShort and whole.\n");
    assert_eq!(notice.matches("characters left out").count(), 2);
}

#[test]
fn the_persons_words_come_before_siblings_news() {
    let mut host = concluded(7, "x");
    host.config.max_branches = 8;
    let request = format!("{} Hard rule: never touch Y.", "y".repeat(9000));
    host.split(ROOT, &["Late"], &request).unwrap();
    host.reader.window = Some(32_000);
    let late = host.wake(8);
    let notice = host.step(&late);
    assert_has(&notice, &request);
    assert_eq!(notice.matches("Shortened to fit").count(), 7);
}

#[test]
fn the_rest_is_read_in_pages_and_only_by_those_it_was_sent_to() {
    let mut host = concluded(2, "测");
    host.reader.window = Some(8000);
    let (mut whole, mut offset) = (String::new(), Some(0));
    while let Some(from) = offset {
        let page = read_in(&host, ROOT, json!({"node": "#2", "part": "Conclusion", "offset": from})).unwrap();
        assert!(tokens(&page) < 2200);
        whole += page.split("````").nth(1).unwrap().trim_matches('\n');
        offset = page
            .rsplit_once("begins at offset ")
            .map(|(_, at)| at.trim_end_matches('.').parse::<u32>().unwrap());
    }
    assert_eq!(whole, host.detail(2).conclusion.unwrap().source);

    let (first, of_second) = (host.session_of(1), |part| json!({"node": 2, "part": part}));
    assert!(read_in(&host, &first, of_second("conclusion")).is_ok());
    assert_has(&read_in(&host, &first, of_second("inherited")).unwrap_err(), "no such text");
    host.reader.used = 7000;
    assert_has(&read_in(&host, ROOT, of_second("conclusion")).unwrap_err(), "no room");
}

#[test]
fn an_unattended_exploration_hears_no_conclusion_before_it_has_its_own() {
    let mut host = Host::with(&["A", "B"]);
    host.conclude(1, "A is best.");
    host.ok("explore B");
    host.begin_queued();
    let b = host.session_of(2);
    assert!(!host.step(&b).contains("A is best."));
    assert!(read_in(&host, &b, json!({"node": 1, "part": "conclusion"})).is_err());
    host.report(&b, "return", "B is best.").unwrap();
    assert_has(&host.step(&b), "A is best.");
}

#[test]
fn a_report_that_was_cut_as_news_is_sent_whole_for_its_merge() {
    let mut host = concluded(7, "x");
    host.reader.window = Some(32_000);
    assert_eq!(host.step(ROOT).matches("Shortened to fit").count(), 7);
    host.ok("merge #1, #2");
    let notice = host.step(ROOT);
    assert_eq!((notice.matches(&"x".repeat(7900)).count(), notice.contains("start-3")), (2, false));
    assert_eq!(host.step(ROOT), "");
}
