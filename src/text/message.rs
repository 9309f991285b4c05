//! A message is a key and its arguments. It is worded later, from the catalogues in `content/`.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

/// Builds a [`Message`]: `msg!("file-missing", path = name)`.
#[macro_export]
macro_rules! msg {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::Message::new($key, vec![$((stringify!($name), $crate::text::Argument::from($value))),*])
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Lang {
    #[default]
    En,
    Ja,
}

static PROCESS_LANG: OnceLock<Lang> = OnceLock::new();

macro_rules! catalogue {
    ($lang:literal) => {
        LazyLock::new(|| {
            bundle(
                $lang,
                concat!(
                    include_str!(concat!("../../content/", $lang, "/findings.ftl")),
                    include_str!(concat!("../../content/", $lang, "/panels.ftl")),
                    include_str!(concat!("../../content/", $lang, "/labs.ftl")),
                    include_str!(concat!("../../content/", $lang, "/commands.ftl")),
                    include_str!(concat!("../../content/", $lang, "/screens.ftl")),
                ),
            )
        })
    };
}

static ENGLISH: LazyLock<FluentBundle<FluentResource>> = catalogue!("en");
static JAPANESE: LazyLock<FluentBundle<FluentResource>> = catalogue!("ja");

fn bundle(code: &str, text: &str) -> FluentBundle<FluentResource> {
    let mut bundle =
        FluentBundle::new_concurrent(vec![code.parse::<unic_langid::LanguageIdentifier>().unwrap_or_default()]);
    // Terminals show the invisible direction marks that Fluent would put around each argument.
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(FluentResource::try_new(text.to_owned()).unwrap_or_else(|(readable, _)| readable));
    bundle
}

impl Lang {
    pub const ALL: [Lang; 2] = [Lang::En, Lang::Ja];

    pub fn code(self) -> &'static str {
        match self {
            Lang::En => "en",
            Lang::Ja => "ja",
        }
    }

    /// What stands between two sentences.
    pub fn sentence_gap(self) -> &'static str {
        if self == Lang::Ja { "" } else { " " }
    }

    pub fn of_locale(locale: &str) -> Lang {
        if locale.starts_with("ja") { Lang::Ja } else { Lang::En }
    }

    /// Sets the language in which messages display when they travel as errors.
    pub fn use_for_errors(self) {
        PROCESS_LANG.get_or_init(|| self);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub key: &'static str,
    arguments: Vec<(&'static str, Argument)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Text(String),
    Count(usize),
    Message(Message),
    /// A sentence that stands inside another, without its full stop.
    Clause(Message),
}

impl Message {
    pub fn new(key: &'static str, arguments: Vec<(&'static str, Argument)>) -> Self {
        Message { key, arguments }
    }

    pub fn text(&self, lang: Lang) -> String {
        self.format(lang, None).unwrap_or_else(|| self.key.to_owned())
    }

    /// The sentence on what to do about it, for messages that have one.
    pub fn fix(&self, lang: Lang) -> Option<String> {
        self.format(lang, Some("fix"))
    }

    fn format(&self, lang: Lang, attribute: Option<&str>) -> Option<String> {
        let bundle = match lang {
            Lang::En => &*ENGLISH,
            Lang::Ja => &*JAPANESE,
        };
        let entry = bundle.get_message(self.key)?;
        let pattern = match attribute {
            Some(name) => entry.get_attribute(name)?.value(),
            None => entry.value()?,
        };
        let mut arguments = FluentArgs::with_capacity(self.arguments.len());
        for (name, argument) in &self.arguments {
            match argument {
                Argument::Text(text) => arguments.set(*name, text.as_str()),
                Argument::Count(count) => arguments.set(*name, *count),
                Argument::Message(message) => arguments.set(*name, message.text(lang)),
                Argument::Clause(message) => {
                    arguments.set(*name, message.text(lang).trim_end_matches(['.', '。']).to_owned())
                }
            }
        }
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, Some(&arguments), &mut errors).into_owned();
        debug_assert!(errors.is_empty(), "{}: {errors:?}", self.key);
        Some(text)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text(PROCESS_LANG.get().copied().unwrap_or_default()))
    }
}

impl std::error::Error for Message {}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Argument::Text(text)
    }
}

impl<T: fmt::Display + ?Sized> From<&T> for Argument {
    fn from(value: &T) -> Self {
        Argument::Text(value.to_string())
    }
}

impl From<usize> for Argument {
    fn from(count: usize) -> Self {
        Argument::Count(count)
    }
}

impl From<Message> for Argument {
    fn from(message: Message) -> Self {
        Argument::Message(message)
    }
}
