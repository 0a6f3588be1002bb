//! An argument as far as it can be known without running anything.

/// What text that only exists at run time may turn out to be. Ordered from narrow to wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Number,
    /// A path that `mktemp` has just made, or build output that `find` picked.
    Disposable,
    /// A path, revision or other name: never an option.
    Name,
    Anything,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arg {
    /// Unquoted, with expansions as written.
    pub text: String,
    /// `None` when `text` is exactly what the program receives.
    pub computed: Option<Computed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Computed {
    /// How many leading bytes of the text are certain.
    pub certain: usize,
    /// It may begin with a dash that the text does not show.
    pub may_be_option: bool,
    /// The widest shape in the text that is not certain.
    pub widest: Shape,
    /// `Some` when it may become several arguments, with the shape of those after the first.
    pub more: Option<Shape>,
    /// The text with `1` for each expansion, if they are all numbers.
    pub sample: Option<String>,
    /// `find` or `xargs` supplies it.
    pub is_supplied: bool,
}

impl Arg {
    pub fn exact(text: impl Into<String>) -> Self {
        Self { text: text.into(), computed: None }
    }

    /// Stands for the arguments that `xargs` adds.
    pub fn from_input(shape: Shape) -> Self {
        let computed = Computed {
            certain: 0,
            may_be_option: shape == Shape::Anything,
            widest: shape,
            more: Some(shape),
            sample: None,
            is_supplied: true,
        };
        Self { text: "{}".into(), computed: Some(computed) }
    }

    /// This argument once `xargs` or `find` has put a value in place of `placeholder`.
    pub fn filled(&self, placeholder: &str, shape: Shape, several: bool) -> Self {
        let Some(at) = self.text.find(placeholder) else { return self.clone() };
        let computed = Computed {
            certain: at.min(self.certain().len()),
            may_be_option: self.may_be_option() || (at == 0 && shape == Shape::Anything),
            widest: self.widest().max(shape),
            more: self.more().max(several.then_some(shape)),
            sample: self
                .sample()
                .filter(|_| shape == Shape::Number)
                .map(|text| text.replace(placeholder, "1")),
            is_supplied: true,
        };
        Self { text: self.text.clone(), computed: Some(computed) }
    }

    /// What follows the first `at` bytes, which must be certain.
    pub fn tail(&self, at: usize) -> Self {
        let computed = self.computed.as_ref().map(|computed| Computed {
            certain: computed.certain.saturating_sub(at),
            sample: computed.sample.as_ref().and_then(|sample| sample.get(at..)).map(String::from),
            ..*computed
        });
        Self { text: self.text[at..].into(), computed }
    }

    pub fn known(&self) -> Option<&str> {
        self.computed.is_none().then_some(&self.text)
    }

    pub fn is(&self, text: &str) -> bool {
        self.known() == Some(text)
    }

    pub fn is_one_of(&self, list: &str) -> bool {
        self.known().is_some_and(|text| among(list, text))
    }

    pub fn certain(&self) -> &str {
        self.computed.as_ref().map_or(&self.text, |computed| &self.text[..computed.certain])
    }

    /// Text with the same structure as the real one, for reading a sed or awk program.
    pub fn sample(&self) -> Option<&str> {
        self.computed.as_ref().map_or(Some(&self.text), |computed| computed.sample.as_deref())
    }

    fn widest(&self) -> Shape {
        self.computed.as_ref().map_or(Shape::Number, |computed| computed.widest)
    }

    pub fn more(&self) -> Option<Shape> {
        self.computed.as_ref().and_then(|computed| computed.more)
    }

    pub fn may_be_option(&self) -> bool {
        self.computed.as_ref().is_some_and(|computed| computed.may_be_option)
    }

    /// Whether word splitting may put an option after it.
    pub fn may_add_option(&self) -> bool {
        self.more() == Some(Shape::Anything)
    }

    /// The shape of a variable that holds this.
    pub fn shape(&self) -> Shape {
        let dashed = self.certain().split_whitespace().any(|word| word.starts_with('-'));
        if dashed || self.may_be_option() || self.widest() == Shape::Anything {
            Shape::Anything
        } else if self.sample().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit())) {
            Shape::Number
        } else if self.certain().is_empty() && self.widest() == Shape::Disposable && !self.text.contains("..")
        {
            Shape::Disposable
        } else {
            Shape::Name
        }
    }
}

pub use tiller_text::among;
