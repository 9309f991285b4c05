//! `tflab explain`.

use anyhow::{Context, Result};

use super::{Global, output};
use crate::analysis::findings::Code;
use crate::msg;
use crate::text::{Line, Role, markdown};

#[derive(clap::Args)]
pub struct Arguments {
    /// A finding's code, such as lock-mismatch [default: list the codes]
    code: Option<String>,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<()> {
    let (lang, width) = (global.lang(), output::reading_width());
    let heading = |code: Code| {
        Line::of(Role::Accent, code.name()).padded(30).then(output::say(global, Role::Dim, code.severity().label()))
    };
    let Some(name) = arguments.code.as_deref().map(|name| name.trim().to_lowercase().replace('_', "-")) else {
        let title = |code: Code| {
            Line::marked(Role::Plain, code.page(lang).lines().next().unwrap_or_default().trim_start_matches("# "))
        };
        return output::lines(global, Code::ALL.iter().map(|&code| heading(code).padded(39).then(title(code))));
    };
    let nearest = || {
        Code::ALL.iter().map(|code| code.name()).min_by_key(|code| strsim::levenshtein(code, &name)).unwrap_or_default()
    };
    let code = *Code::ALL
        .iter()
        .find(|code| code.name() == name)
        .with_context(|| msg!("explain-unknown", code = &name, nearest = nearest()))?;
    output::lines(global, [heading(code), Line::default()].into_iter().chain(markdown::render(code.page(lang), width)))
}
