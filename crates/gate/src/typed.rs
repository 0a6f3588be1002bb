//! An answer that the person typed instead of choosing.

use tiller_text::typed::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Typed {
    Yes,
    /// Yes, for this call alone.
    Once,
    No,
}

const YES: &str = "yes, y, yeah, yep, yup, sure, ok, okay, fine, alright, all right, of course, go ahead, go for it, \
    go on, go, do it, do, run it, run, proceed, continue, allow, allowed, approve, approved, confirm, confirmed, \
    lgtm, sounds good, no problem, 👍, 好, 是, 对, 嗯, 行, 可以, 同意, 允许, 允許, 确认, 確認, 批准, 没问题, 沒問題, \
    继续, 繼續, 运行, 運行, 执行, 執行, 改, 修改";
const ONCE: &str = "once, this once, this time, one time, 一次, 这次, 這次, 这一次, 本次";
const NO: &str = "no, n, nope, nah, don't, dont, do not, deny, refuse, cancel, stop, \
    不, 不要, 不用, 不行, 不可以, 不允许, 不允許, 不改, 别, 別, 别改, 別改, 不要改, 否, 拒绝, 拒絕, 取消";
const NEITHER: &str = "please, thanks, thank you, just, only, and, it, that, that's, changes, the, \
    的, 吧, 啊, 呀, 了, 请, 請, 你, 就, 只, 仅, 谢谢, 謝謝";

/// `None` unless the whole text is a yes or a no. A condition, a question or an order is for the model to read.
pub(crate) fn read(text: &str) -> Option<Typed> {
    const LONGEST: usize = 200;
    let text = Some(text).filter(|text| text.len() <= LONGEST).map(fold)?;
    let text = text.replace('’', "'").replace([',', '.', '!', '-', '~', '。', '、'], " ");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut rest, mut said) = (text.as_str(), Vec::new());
    while !rest.is_empty() {
        let lists =
            [(YES, Some(Typed::Yes)), (ONCE, Some(Typed::Once)), (NO, Some(Typed::No)), (NEITHER, None)];
        let phrases =
            lists.into_iter().flat_map(|(list, means)| list.split(", ").map(move |phrase| (phrase, means)));
        let (after, means) = phrases
            .filter_map(|(phrase, means)| Some((after(phrase, rest)?, means)))
            .min_by_key(|(after, _)| after.len())?;
        said.extend(means);
        rest = after.trim_start();
    }
    if said.contains(&Typed::No) {
        return said.iter().all(|one| *one == Typed::No).then_some(Typed::No);
    }
    [Typed::Once, Typed::Yes].into_iter().find(|one| said.contains(one))
}

/// What follows `phrase`, if `text` begins with it and it does not end inside an English word.
fn after<'a>(phrase: &str, text: &'a str) -> Option<&'a str> {
    let rest = text.strip_prefix(phrase)?;
    (!phrase.is_ascii() || !rest.starts_with(|c: char| c.is_ascii_alphanumeric())).then_some(rest)
}
