//! Reads `lab.hcl`. Every mistake in it is reported with its file and line.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::action::{self, Action};
use super::texts::{LabText, StepText};
use super::{Check, Fact, FactKind, FileFormat, Lab, LabFiles, MANIFEST, Mistake, Package, Step, Test, functions};
use crate::msg;
use crate::panels::Panel;
use crate::terraform::address::{Provider, is_identifier};
use crate::terraform::dialect::Flavor;
use crate::terraform::source::{Place, Problem, Source};
use crate::terraform::syntax::{self, Attribute, Block, Detail, Expr, ExprKind};
use crate::terraform::value::Value;
use crate::terraform::{eval, paths};
use crate::text::Lang;

type Parsed<T> = Result<T, Problem>;

struct Parser<'a> {
    folder: &'a str,
    lab: Lab,
}

pub(super) fn parse(name: &str, folder: &str, files: LabFiles) -> Parsed<Lab> {
    let (needs, packages, starter, facts, steps, locals, texts) = Default::default();
    let lab = Lab {
        name: name.to_owned(),
        order: usize::MAX,
        minutes: 0,
        needs,
        packages,
        starter,
        facts,
        steps,
        files,
        locals,
        texts,
    };
    let mut parser = Parser { folder, lab };
    let manifest = parser.source(MANIFEST)?;
    let body = syntax::parse_body(&manifest, Detail::Full)?;
    let whole = Block { kind: MANIFEST.to_owned(), labels: Vec::new(), place: manifest.at(0..0), body };
    let kinds = ["provider", "locals", "step", "root", "plan", "repository"]
        .into_iter()
        .chain(FileFormat::ALL.map(FileFormat::keyword));
    shape(&whole, &["order", "minutes", "needs", "starter"], &kinds.collect::<Vec<_>>())?;
    parser.settings(&whole)?;
    for block in &whole.body.blocks {
        match block.kind.as_str() {
            "step" => {}
            "provider" => parser.packages(block)?,
            "locals" => {
                parser.lab.locals.extend(block.body.attributes.iter().map(|local| (local.name.clone(), local.clone())))
            }
            _ => parser.fact(block)?,
        }
    }
    for local in parser.lab.locals.values() {
        let reads = parser.reads(local)?;
        if reads.iter().any(|&index| matches!(parser.lab.facts[index].kind, FactKind::Plan { .. })) {
            return Err(local.place.invalid(msg!("manifest-plan-in-local")));
        }
    }
    let languages: Vec<Lang> = Lang::ALL
        .into_iter()
        .filter(|lang| *lang == Lang::En || parser.lab.files.contains_key(&format!("{}/lab.md", lang.code())))
        .collect();
    parser.lab.texts = languages
        .iter()
        .map(|&lang| Ok((lang, LabText::parse(&parser.source(&format!("{}/lab.md", lang.code()))?)?)))
        .collect::<Parsed<_>>()?;
    parser.lab.steps =
        whole.body.blocks_of("step").map(|block| parser.step(block, &languages)).collect::<Parsed<_>>()?;
    if parser.lab.steps.is_empty() {
        return Err(whole.place.invalid(msg!("manifest-needs-block", kind = "step")));
    }
    Ok(parser.lab)
}

/// Refuses what does not belong in a block, and nested blocks that lack a name or repeat one.
fn shape(block: &Block, arguments: &[&str], blocks: &[&str]) -> Parsed<()> {
    let unknown = |name: &str, place: &Place, known: &[&str]| {
        place.invalid(msg!("manifest-unknown", name = name, known = known.join(", ")))
    };
    if let Some(stray) = block.body.attributes.iter().find(|argument| !arguments.contains(&argument.name.as_str())) {
        return Err(unknown(&stray.name, &stray.place, arguments));
    }
    let mut seen = BTreeMap::new();
    for nested in block.body.blocks.iter().filter(|nested| nested.kind != "locals" || !blocks.contains(&"locals")) {
        match &nested.labels[..] {
            _ if !blocks.contains(&nested.kind.as_str()) => {
                return Err(unknown(&nested.kind, &nested.place, &[blocks, arguments].concat()));
            }
            [name] if nested.kind != "provider" && !is_identifier(name) => {
                return Err(nested.place.invalid(msg!("block-bad-name", name = name)));
            }
            [name] => seen.insert((&nested.kind, name), &nested.place).map_or(Ok(()), |first| {
                Err(nested.place.invalid(msg!("block-twice", kind = &nested.kind, name = name, first = first)))
            })?,
            _ => return Err(nested.place.invalid(msg!("block-labels", kind = &nested.kind, count = 1))),
        }
    }
    Ok(())
}

fn required<'a>(block: &'a Block, name: &str) -> Parsed<&'a Attribute> {
    block
        .body
        .attribute(name)
        .ok_or_else(|| block.place.invalid(msg!("block-missing-argument", kind = &block.kind, name = name)))
}

fn constant<T>(argument: &Attribute, wanted: &str, read: impl Fn(&Value) -> Option<T>) -> Parsed<T> {
    let value = eval::constant(&argument.value).ok();
    value
        .as_ref()
        .and_then(read)
        .ok_or_else(|| argument.value_place().invalid(msg!("manifest-value", name = &argument.name, wanted = wanted)))
}

fn text(argument: &Attribute) -> Parsed<String> {
    constant(argument, "\"…\"", |value| value.as_str().map(str::to_owned))
}

fn path(block: &Block, name: &str) -> Parsed<String> {
    let argument = required(block, name)?;
    Some(paths::join(".", &text(argument)?))
        .filter(|path| !paths::escapes(path))
        .ok_or_else(|| argument.value_place().invalid(msg!("manifest-outside")))
}

/// `inputs = { a = 1 }` as `-var` options.
fn inputs(block: &Block) -> Parsed<Vec<String>> {
    let option = |(name, value): (&Arc<str>, &Value)| {
        format!("-var={name}={}", value.text().map_or(value.to_string(), |text| text.to_string()))
    };
    block.body.attribute("inputs").map_or(Ok(Vec::new()), |inputs| {
        constant(inputs, "{ NAME = VALUE }", |value| Some(value.entries()?.iter().map(option).collect()))
    })
}

impl Parser<'_> {
    fn source(&self, name: &str) -> Parsed<Arc<Source>> {
        let path = paths::join(self.folder, name);
        syntax::decode(
            &path,
            self.lab
                .files
                .get(name)
                .cloned()
                .ok_or_else(|| Place::file(&path).invalid(msg!("manifest-file-missing")))?,
        )
    }

    fn settings(&mut self, whole: &Block) -> Parsed<()> {
        for argument in &whole.body.attributes {
            let count = || constant(argument, "1", |value| value.text()?.parse().ok());
            match argument.name.as_str() {
                "order" => self.lab.order = count()?,
                "minutes" => self.lab.minutes = count()?,
                "needs" => {
                    self.lab.needs = constant(argument, "[\"git\"]", |value| {
                        value.items()?.iter().map(|name| name.as_str().map(str::to_owned)).collect()
                    })?
                }
                _ => self.lab.starter = self.actions(argument, false)?,
            }
        }
        Ok(())
    }

    fn actions(&self, argument: &Attribute, may_solve: bool) -> Parsed<Vec<Action>> {
        let actions = action::parse_list(argument)?;
        for action in &actions {
            match action {
                Action::Copy(name)
                    if !self.lab.files.keys().any(|path| path.starts_with(&format!("files/{name}/"))) =>
                {
                    return Err(argument.place.invalid(msg!("manifest-overlay", name = name)));
                }
                Action::Solution if !may_solve => return Err(argument.place.invalid(msg!("manifest-action"))),
                _ => {}
            }
        }
        Ok(actions)
    }

    fn packages(&mut self, block: &Block) -> Parsed<()> {
        shape(block, &["versions", "package"], &[])?;
        let provider =
            |source: &str, flavor| Provider::parse(source, flavor).map_err(|message| block.place.invalid(message));
        let published = block.body.attribute("package").map_or(Ok(block.labels[0].clone()), text)?;
        let published_as = provider(&published, Flavor::Tofu)?.without_host().to_owned();
        let versions: Vec<_> = constant(required(block, "versions")?, "[\"1.2.3\"]", |value| {
            value.items()?.iter().map(|version| version.as_str()?.parse().ok()).collect()
        })?;
        for address in
            Flavor::ALL.into_iter().map(|flavor| provider(&block.labels[0], flavor)).collect::<Parsed<BTreeSet<_>>>()?
        {
            self.lab.packages.extend(versions.iter().cloned().map(|version| Package {
                address: address.clone(),
                version,
                published_as: published_as.clone(),
            }));
        }
        Ok(())
    }

    fn fact(&mut self, block: &Block) -> Parsed<()> {
        let format = FileFormat::ALL.into_iter().find(|format| format.keyword() == block.kind);
        let arguments: &[&str] = match block.kind.as_str() {
            "root" => &["dir", "ref", "inputs"],
            "plan" => &["dir", "inputs"],
            "repository" => &["dir"],
            _ => &["path"],
        };
        shape(block, arguments, &[])?;
        let kind = match (format, block.kind.as_str()) {
            (Some(format), _) => FactKind::File { format, path: path(block, "path")? },
            (None, "root") => FactKind::Root {
                dir: path(block, "dir")?,
                revision: block.body.attribute("ref").map(text).transpose()?,
                arguments: inputs(block)?,
            },
            (None, "plan") => FactKind::Plan { dir: path(block, "dir")?, arguments: inputs(block)? },
            (None, _) => FactKind::Repository { dir: path(block, "dir")? },
        };
        self.lab.facts.push(Fact { name: block.labels[0].clone(), kind });
        Ok(())
    }

    /// The facts that an expression reads. A name or function that does not exist is a mistake.
    fn reads(&self, argument: &Attribute) -> Parsed<BTreeSet<usize>> {
        let (mut reads, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![argument]);
        while let Some(argument) = pending.pop() {
            let mut stray = None;
            argument.value.walk(&mut |expr| match &expr.kind {
                ExprKind::Call { name, .. }
                    if !functions::NAMES.contains(&name.as_str()) && !eval::FUNCTIONS.contains(&name.as_str()) =>
                {
                    stray = Some((expr.span, name.clone()))
                }
                _ => {}
            });
            if let Some((span, name)) = stray {
                return Err(argument.place.at(span).invalid(msg!("manifest-undeclared", name = name + "()")));
            }
            for (scope, name) in argument.value.references().into_iter().filter(|reference| seen.insert(*reference)) {
                let undeclared =
                    || argument.place.invalid(msg!("manifest-undeclared", name = format!("{scope}.{name}")));
                match scope {
                    "local" => pending.push(self.lab.locals.get(name).ok_or_else(undeclared)?),
                    _ if ["root", "plan", "repository"]
                        .into_iter()
                        .chain(FileFormat::ALL.map(FileFormat::keyword))
                        .any(|keyword| keyword == scope) =>
                    {
                        reads.insert(
                            self.lab
                                .facts
                                .iter()
                                .position(|fact| fact.kind.keyword() == scope && fact.name == name)
                                .ok_or_else(undeclared)?,
                        );
                    }
                    _ => {}
                }
            }
        }
        Ok(reads)
    }

    fn expression(&self, argument: Option<&Attribute>) -> Parsed<Option<Arc<Expr>>> {
        argument.map(|argument| self.reads(argument).map(|_| argument.value.clone())).transpose()
    }

    fn step(&self, block: &Block, languages: &[Lang]) -> Parsed<Step> {
        shape(block, &["panel", "dir", "solution"], &["check"])?;
        let id = block.labels[0].clone();
        let checks: Vec<Check> = block.body.blocks.iter().map(|check| self.check(check)).collect::<Parsed<_>>()?;
        if checks.is_empty() {
            return Err(block.place.invalid(msg!("manifest-needs-block", kind = "check")));
        }
        let panel = |argument| {
            constant(argument, "\"providers\", \"versions\", \"variables\", \"findings\"", |value| {
                Panel::named(value.as_str()?)
            })
        };
        Ok(Step {
            place: block.place.clone(),
            panel: block.body.attribute("panel").map_or(Ok(Panel::Providers), panel)?,
            root: block.body.attribute("dir").map(|_| path(block, "dir")).transpose()?,
            solution: self.actions(required(block, "solution")?, false)?,
            texts: languages
                .iter()
                .map(|&lang| Ok((lang, StepText::parse(&self.source(&format!("{}/{id}.md", lang.code()))?, &checks)?)))
                .collect::<Parsed<_>>()?,
            checks,
            id,
        })
    }

    fn check(&self, block: &Block) -> Parsed<Check> {
        shape(block, &["condition", "answers", "expect", "at"], &["mistake"])?;
        let (test, reads) = match block.body.attribute("answers") {
            Some(file) => {
                let expect = required(block, "expect")?;
                (
                    Test::Answers { file: file.value.clone(), expect: expect.value.clone() },
                    &self.reads(file)? | &self.reads(expect)?,
                )
            }
            None => {
                let condition = required(block, "condition")?;
                (Test::Condition(condition.value.clone()), self.reads(condition)?)
            }
        };
        let mistakes = block.body.blocks.iter().map(|mistake| self.mistake(mistake)).collect::<Parsed<_>>()?;
        Ok(Check {
            id: block.labels[0].clone(),
            test,
            at: self.expression(block.body.attribute("at").or(block.body.attribute("answers")))?,
            mistakes,
            reads,
        })
    }

    fn mistake(&self, block: &Block) -> Parsed<Mistake> {
        shape(block, &["when", "at", "replay"], &[])?;
        let when = required(block, "when")?;
        self.reads(when)?;
        Ok(Mistake {
            id: block.labels[0].clone(),
            when: when.value.clone(),
            at: self.expression(block.body.attribute("at"))?,
            replay: self.actions(required(block, "replay")?, true)?,
        })
    }
}
