//! The two languages Tiller speaks to people.

use std::fmt::Arguments;

use serde::{Deserialize, Serialize};

/// The one way to write text for people. It takes every language, so a missing one does not compile.
///
/// - `say!(lang, "Saved {name}.", "已保存 {name}。")` gives a `String`, formatted as by `format!`.
/// - `say!("Cancel", "取消")` gives a constant [`Phrase`], for a table.
#[macro_export]
macro_rules! say {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::Phrase::__new($en, $zh)
    };
    ($lang:expr, $en:literal, $zh:literal $(,)?) => {
        $crate::Lang::__format($lang, format_args!($en), format_args!($zh))
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Zh,
}

impl Lang {
    pub const ALL: [Self; 2] = [Self::En, Self::Zh];

    /// Any locale that is not Chinese reads English, as in the host.
    pub fn of_locale(locale: &str) -> Self {
        match locale.get(..2) {
            Some(language) if language.eq_ignore_ascii_case("zh") => Self::Zh,
            _ => Self::En,
        }
    }

    #[doc(hidden)]
    #[inline(never)]
    pub fn __format(self, en: Arguments, zh: Arguments) -> String {
        std::fmt::format(self.pick(en, zh))
    }

    fn pick<T>(self, en: T, zh: T) -> T {
        match self {
            Self::En => en,
            Self::Zh => zh,
        }
    }
}

/// A fixed phrase in both languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phrase(&'static str, &'static str);

impl Phrase {
    #[doc(hidden)]
    pub const fn __new(en: &'static str, zh: &'static str) -> Self {
        Self(en, zh)
    }

    pub fn get(self, lang: Lang) -> &'static str {
        lang.pick(self.0, self.1)
    }
}

/// Text made before the reader's language is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Words {
    pub en: String,
    pub zh: String,
}

impl Words {
    pub fn from_fn(said: impl Fn(Lang) -> String) -> Self {
        Self { en: said(Lang::En), zh: said(Lang::Zh) }
    }

    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.en, &self.zh)
    }
}
