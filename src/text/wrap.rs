//! Wraps styled lines by Unicode's rules, so that Japanese breaks between characters and never before `。`.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Line, Role};

impl Line {
    pub fn wrapped(&self, width: usize) -> Vec<Line> {
        let width = width.max(2);
        if self.width() <= width {
            return vec![self.clone()];
        }
        let mut lines = Vec::new();
        let (mut line, mut used) = (Vec::new(), 0);
        for word in self.words(width) {
            let needed = columns(&word);
            for (index, (role, grapheme)) in word.into_iter().enumerate() {
                let next = if index == 0 && needed <= width { needed } else { grapheme.width() };
                if used + next > width && used > 0 && grapheme != " " {
                    lines.push(joined(&std::mem::take(&mut line)));
                    used = 0;
                }
                line.push((role, grapheme));
                used += grapheme.width();
            }
        }
        lines.push(joined(&line));
        lines
    }

    /// Wraps under a prefix: the first line starts with it and the others are indented as far.
    pub fn hanging(&self, prefix: Line, width: usize) -> Vec<Line> {
        let indent = prefix.width();
        let mut prefix = Some(prefix);
        let lines = self.wrapped(width.saturating_sub(indent)).into_iter();
        lines.map(|line| prefix.take().unwrap_or_default().padded(indent).then(line)).collect()
    }

    /// The pieces between which a break is allowed, each with its trailing spaces.
    fn words(&self, width: usize) -> Vec<Vec<(Role, &str)>> {
        let text = self.to_string();
        let mut breaks = unicode_linebreak::linebreaks(&text).map(|(offset, _)| offset).peekable();
        let mut words = vec![Vec::new()];
        let (mut offset, mut previous) = (0, "");
        for (role, part) in self.parts() {
            // Short code, such as `length = 2`, is one thing to read and to type.
            let stays_whole = *role == Role::Code && part.width() <= (width * 2 / 3).min(36);
            for (index, grapheme) in part.graphemes(true).enumerate() {
                while breaks.next_if(|&at| at < offset).is_some() {}
                // Paths and flags stay whole, although Unicode would break after their `/` and `-`.
                let inside_ascii_word = previous.is_ascii() && grapheme.is_ascii() && previous != " ";
                let before_dotted_name = previous == " " && grapheme == ".";
                let may_break = breaks.peek() == Some(&offset) && !inside_ascii_word || before_dotted_name;
                if may_break && !(stays_whole && index > 0) {
                    words.push(Vec::new());
                }
                words.last_mut().into_iter().for_each(|word| word.push((*role, grapheme)));
                (offset, previous) = (offset + grapheme.len(), grapheme);
            }
        }
        // One that is too wide breaks at its dots and slashes.
        let joint =
            |(_, before): &(Role, &str), (_, after): &(Role, &str)| *after == "." || ["/", "[", ","].contains(before);
        let pieces = |word: Vec<_>| {
            if columns(&word) <= width {
                vec![word]
            } else {
                word.chunk_by(|a, b| !joint(a, b)).map(<[_]>::to_vec).collect()
            }
        };
        words.into_iter().flat_map(pieces).collect()
    }
}

fn columns(graphemes: &[(Role, &str)]) -> usize {
    trimmed(graphemes).iter().map(|(_, grapheme)| grapheme.width()).sum()
}

fn trimmed<'a, 'b>(graphemes: &'a [(Role, &'b str)]) -> &'a [(Role, &'b str)] {
    &graphemes[..graphemes.iter().rposition(|(_, grapheme)| *grapheme != " ").map_or(0, |last| last + 1)]
}

fn joined(graphemes: &[(Role, &str)]) -> Line {
    trimmed(graphemes).iter().fold(Line::default(), |line, (role, grapheme)| line.with(*role, grapheme))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrap(text: &str, width: usize) -> Vec<String> {
        Line::of(Role::Plain, text).wrapped(width).iter().map(Line::to_string).collect()
    }

    #[test]
    fn keeps_flags_and_paths_whole() {
        assert_eq!(wrap("run with -var-file=a/b now", 16), ["run with", "-var-file=a/b", "now"]);
    }

    #[test]
    fn never_starts_a_line_with_a_japanese_full_stop() {
        assert_eq!(wrap("設定します。次へ", 10), ["設定しま", "す。次へ"]);
    }

    #[test]
    fn splits_a_word_wider_than_the_line() {
        assert_eq!(wrap("abcdefgh", 3), ["abc", "def", "gh"]);
        assert_eq!(wrap("module.site.pet", 12), ["module.site", ".pet"]);
    }
}
