//! `tflab bundle`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Global, output};
use crate::engine::Toolbox;
use crate::lab::Lab;
use crate::msg;
use crate::session::load_lab;
use crate::terraform::cli_config::platform;
use crate::text::{Line, Role};

#[derive(clap::Args)]
pub struct Arguments {
    /// Labs of your own, whose providers go in too
    #[arg(value_name = "LAB")]
    labs: Vec<String>,
    /// The archive to write [default: tflab-bundle-OS_ARCH.zip in the current folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Verify this bundle and put it into the cache, instead of writing one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["labs", "output"])]
    install: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<()> {
    let toolbox = global.toolbox()?;
    if let Some(bundle) = &arguments.install {
        Toolbox { bundle: Some(bundle.clone()), ..toolbox }.install_bundle()?;
        return output::lines(global, [output::say(global, Role::Good, msg!("bundle-installed"))]);
    }
    let mut labs = Lab::course()?;
    for lab in &arguments.labs {
        labs.push(load_lab(lab)?.0);
    }
    let path = std::path::absolute(
        arguments.output.clone().unwrap_or_else(|| format!("tflab-bundle-{}.zip", platform()).into()),
    )?;
    toolbox.write_bundle(&labs, &path)?;
    output::note(&msg!("bundle-done", name = &path.file_name().unwrap_or_default().display()));
    output::lines(global, [Line::of(Role::Plain, path.to_string_lossy())])
}
