//! Answer files as people really make them: any row order, spacing, quoting, letter case or separator.

use unicode_normalization::UnicodeNormalization;

use crate::msg;
use crate::terraform::value::Value;
use crate::text::Message;

struct Row {
    line: usize,
    tokens: Vec<String>,
}

pub struct Answers {
    rows: Vec<Row>,
}

/// A verdict against an answer file. It never holds the right value.
#[derive(Debug, PartialEq)]
pub struct Wrong {
    pub line: Option<usize>,
    pub message: Message,
}

/// Words and single signs. Spaces, commas and quotes only keep them apart.
fn tokens(text: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    let mut in_word = false;
    for character in text.nfkc().flat_map(char::to_lowercase) {
        let is_word = character.is_alphanumeric() || "._-".contains(character);
        match tokens.last_mut() {
            Some(word) if in_word && is_word => word.push(character),
            _ if character.is_whitespace()
                || character.is_control()
                || ",;|\"'`“”‘’、\u{feff}\u{200b}".contains(character) => {}
            // What a Japanese keyboard makes of `~`.
            _ if character == '〜' => tokens.push("~".to_owned()),
            _ => tokens.push(character.to_string()),
        }
        in_word = is_word;
    }
    tokens
}

/// A line without its bullet or number, and without its comment.
fn without_markup(line: &str) -> &str {
    let line = line.split('#').next().unwrap_or_default().trim_start();
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = if after_digits.len() < line.len() { [". ", ") "] } else { ["- ", "* "] };
    marks.into_iter().find_map(|mark| after_digits.strip_prefix(mark)).unwrap_or(line)
}

impl Answers {
    pub fn parse(text: &str) -> Answers {
        let lines =
            text.split('\n').enumerate().flat_map(|(index, line)| line.split('\r').map(move |line| (index + 1, line)));
        let rows = lines.map(|(line, text)| Row { line, tokens: tokens(without_markup(text)) });
        Answers { rows: rows.filter(|row| !row.tokens.is_empty()).take(10_000).collect() }
    }

    /// The line and the answer of each row that starts with the key.
    fn given(&self, key: &str) -> Vec<(usize, &[String])> {
        let key = tokens(key);
        let rows = self.rows.iter().filter_map(|row| Some((row.line, row.tokens.strip_prefix(&key[..])?)));
        rows.map(|(line, rest)| {
            (line, if rest.first().is_some_and(|sign| sign == "=" || sign == ":") { &rest[1..] } else { rest })
        })
        .collect()
    }

    /// The line of a row that has the key anywhere in it.
    fn line_with(&self, key: &str) -> Option<usize> {
        let key = tokens(key);
        let holds_key = |row: &&Row| row.tokens.windows(key.len().max(1)).any(|words| words == key);
        self.rows.iter().find(holds_key).map(|row| row.line)
    }

    pub fn answer_is(&self, key: &str, value: &str) -> bool {
        self.given(key).iter().any(|(_, answer)| *answer == tokens(value))
    }

    pub fn has_row(&self, value: &str) -> bool {
        self.rows.iter().any(|row| row.tokens == tokens(value))
    }

    /// `expect` maps each key to its answer or to a list of acceptable ones, or it lists whole rows.
    pub fn judge(&self, path: &str, expect: &Value) -> Result<(), Wrong> {
        let forms = |value: &Value| -> Vec<Vec<String>> {
            value
                .items()
                .unwrap_or(std::slice::from_ref(value))
                .iter()
                .filter_map(|form| Some(tokens(&form.text()?)))
                .collect()
        };
        if self.rows.is_empty() {
            return Err(Wrong { line: None, message: msg!("file-empty", path = path) });
        }
        let Some(expected) = expect.entries() else {
            return self.judge_rows(path, &expect.children().map(forms).collect::<Vec<_>>());
        };
        let is_taken = |line| expected.keys().flat_map(|key| self.given(key)).any(|(taken, _)| taken == line);
        let wrong = expected.iter().filter_map(|(key, value)| {
            let given = self.given(key);
            if given.is_empty()
                && let Some(line) = self.line_with(key).filter(|line| !is_taken(*line))
            {
                return Some(Wrong { line: Some(line), message: msg!("answer-row-order", path = path, key = key) });
            }
            let message = match given[..] {
                [] => msg!("answer-row-missing", path = path, key = key),
                [(_, first), ..] if given.iter().any(|(_, other)| *other != first) => {
                    msg!("answer-row-twice", path = path, key = key)
                }
                [(_, answer), ..] if answer.is_empty() || answer == ["?"] => {
                    msg!("answer-row-blank", path = path, key = key)
                }
                [(_, answer), ..] if forms(value).iter().any(|form| form == answer) => return None,
                [(_, answer), ..] if forms(value).iter().any(|form| answer.starts_with(form)) => {
                    msg!("answer-row-long", path = path, key = key)
                }
                _ => msg!("answer-row-wrong", path = path, key = key),
            };
            Some(Wrong { line: given.last().map(|(line, _)| *line), message })
        });
        wrong.min_by_key(|wrong| wrong.line.unwrap_or(usize::MAX)).map_or(Ok(()), Err)
    }

    fn judge_rows(&self, path: &str, expected: &[Vec<Vec<String>>]) -> Result<(), Wrong> {
        let is_expected = |row: &Row| expected.iter().any(|forms| forms.contains(&row.tokens));
        let looks_like_data = |row: &Row| {
            row.tokens
                .iter()
                .any(|token| token.trim_end_matches('.').contains(|c: char| c == '.' || c.is_ascii_digit()))
        };
        let has_title = self.rows.len() > 1
            && !looks_like_data(&self.rows[0])
            && expected.iter().flatten().flatten().any(|token| token.contains('.'));
        if let Some(stray) = self.rows.iter().skip(has_title.into()).find(|row| !is_expected(row)) {
            return Err(Wrong {
                line: Some(stray.line),
                message: msg!("answer-line-wrong", path = path, line = stray.line),
            });
        }
        match expected.iter().filter(|forms| !self.rows.iter().any(|row| forms.contains(&row.tokens))).count() {
            0 => Ok(()),
            count => Err(Wrong { line: None, message: msg!("answer-lines-missing", path = path, count = count) }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(text: &str, expect: &Value) -> Option<(&'static str, Option<usize>)> {
        Answers::parse(text).judge("a.tsv", expect).err().map(|wrong| (wrong.message.key, wrong.line))
    }

    #[test]
    fn every_usual_form_gets_the_verdict_of_the_clean_file() {
        let expect = Value::object([("minor", "ok 3.9.0".into()), ("~> 3.8", ">= 1".into())]);
        let forms = [
            "minor\tok\t3.9.0\n~> 3.8\t>= 1\n",
            "name result version\r\n\r\n~>3.8 : >=1\r\n  MINOR   OK  3.9.0  ",
            "\"minor\",\"ok\",\"3.9.0\"\r~> 3.8 = >= 1\r",
            "- minor：ｏｋ　３.９.０\n〜> 3.8;>= 1\n# note\n",
            "1. minor ok 3.9.0  # the newest\n2) ~> 3.8 >= 1\n",
        ];
        for text in forms {
            assert_eq!(verdict(text, &expect), None, "{text}");
        }
    }

    #[test]
    fn names_the_row_and_the_cause() {
        let expect = Value::object([("a", Value::from(1)), ("b", Value::tuple(["x".into(), "y".into()]))]);
        assert_eq!(verdict("a=1\nb=y", &expect), None);
        assert_eq!(verdict("a=1\nb=z", &expect), Some(("answer-row-wrong", Some(2))));
        assert_eq!(verdict("a=1 1\nb=x", &expect), Some(("answer-row-long", Some(1))));
        assert_eq!(verdict("a=1\nx b", &expect), Some(("answer-row-order", Some(2))));
        assert_eq!(verdict("a=1\na=2\nb=x", &expect), Some(("answer-row-twice", Some(2))));
        assert_eq!(verdict("a=?\nb=x", &expect), Some(("answer-row-blank", Some(1))));
        assert_eq!(verdict("ab=1\nb=x", &expect), Some(("answer-row-missing", None)));
    }

    #[test]
    fn a_list_must_match_exactly_but_may_have_a_title() {
        let expect = Value::tuple(["a.b".into(), "c.d".into()]);
        assert_eq!(verdict("Address\nc.d\na.b\n", &expect), None);
        assert_eq!(verdict("e.f\nc.d\na.b\n", &expect), Some(("answer-line-wrong", Some(1))));
        assert_eq!(verdict("a.b\n", &expect), Some(("answer-lines-missing", None)));
    }
}
