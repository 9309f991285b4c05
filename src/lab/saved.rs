//! Engine output that a learner saved to a file: coloured, boxed and wrapped in any way.

use crate::msg;
use crate::text::Message;

pub struct Saved {
    /// Each error in the engine's own words, without the source lines that it quotes.
    pub errors: Vec<String>,
    /// The heading of the first error.
    pub title: Option<String>,
    succeeded: bool,
    empty: bool,
}

/// Reads UTF-8, with or without a byte order mark, and PowerShell's UTF-16. Drops colour codes.
pub fn decode(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // The library drops tabs and carriage returns with the codes.
    strip_ansi_escapes::strip_str(text.replace('\t', " ").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Lines wrap anywhere, even inside `>= 4.0.0`, and Windows garbles the box, so only ASCII letters and signs count.
fn essence(text: &str) -> String {
    text.chars().filter(|character| character.is_ascii_graphic() && *character != '|').collect()
}

pub fn says(text: &str, phrase: &str) -> bool {
    essence(text).contains(&essence(phrase))
}

fn is_quoted_source(line: &str) -> bool {
    let inside_box = line.trim_start_matches(|character: char| !character.is_ascii() || character == '|');
    inside_box.starts_with(' ')
        && inside_box.trim_start().split_once(": ").is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

impl Saved {
    pub fn parse(text: &str) -> Saved {
        let own_words: Vec<&str> = text.lines().filter(|line| !is_quoted_source(line)).collect();
        let own_words = own_words.join("\n");
        let sections =
            own_words.split("Error:").skip(1).map(|error| error.split("Warning:").next().unwrap_or_default());
        let errors: Vec<String> = sections.map(str::to_owned).take(100).collect();
        Saved {
            title: errors
                .first()
                .and_then(|error| error.lines().next())
                .map(|title| title.trim().chars().take(80).collect()),
            succeeded: ["successfully initialized", "No changes", "Plan:", "complete!"]
                .iter()
                .any(|phrase| says(text, phrase)),
            empty: text.trim().is_empty(),
            errors,
        }
    }

    /// What is wrong with a file that holds no error at all.
    pub fn problem(&self, path: &str) -> Option<Message> {
        match () {
            () if !self.errors.is_empty() => None,
            () if self.succeeded => Some(msg!("saved-success", path = path)),
            () if self.empty => Some(msg!("saved-empty", path = path)),
            () => Some(msg!("saved-no-error", path = path)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_coloured_wrapped_error_in_utf16() {
        let text = "\u{feff}╷\r\n│ \x1b[31mError: \x1b[0mNo match\r\n│   3: version = \"secret words\"\r\n│ constraints >=\r\n│ 4.0.0\r\n╵\r\n";
        let saved = Saved::parse(&decode(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()));
        assert_eq!(saved.title.as_deref(), Some("No match"));
        assert!(says(&saved.errors[0], "constraints >= 4.0.0") && !says(&saved.errors[0], "secret words"));
    }

    #[test]
    fn tells_progress_lines_from_success() {
        assert_eq!(Saved::parse("Initializing modules...").problem("a").unwrap().key, "saved-no-error");
        assert_eq!(Saved::parse("has been successfully initialized!").problem("a").unwrap().key, "saved-success");
    }
}
