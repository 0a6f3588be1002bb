//! Measures the runaway rule on honest text. Each file named on standard input stands for one reply.
//!
//! `find <folder> -type f | cargo run --release -p tiller-repair --example runaway`

use tiller_repair::RecentText;

fn main() -> std::io::Result<()> {
    let (mut files, mut bytes, mut stopped) = (0, 0, 0);
    for path in std::io::stdin().lines() {
        let path = path?;
        let Some(text) = String::from_utf8(std::fs::read(&path)?).ok().filter(|it| !it.contains('\0')) else {
            continue;
        };
        files += 1;
        bytes += text.len();
        if RecentText::default().read(&text).is_none() {
            stopped += 1;
            println!("{path}");
        }
    }
    println!("stopped: {stopped} of {files} text files, {} MB", bytes / 1_000_000);
    Ok(())
}
