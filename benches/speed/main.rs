//! Times each feature through each interface, beside the engine's own commands. Prints Markdown tables.
//!
//! `cargo bench` runs it all; `cargo bench -- roots`, `labs` or `class` runs one part.
#![allow(clippy::disallowed_methods, reason = "it writes files, starts processes and reads the clock")]

mod root;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../../tests/support/terminal.rs"]
mod terminal;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{BINARY, command, scratch, solved, succeed, tflab};
use terminal::Terminal;

const LAB: &str = "provider-aliases";
const AS_TOFU: [&str; 4] = ["--engine", "tofu", "--engine-version", "1.11.5"];

/// In milliseconds. `round` does the work and says how long the part that counts took.
fn median(rounds: usize, round: impl FnMut(usize) -> Duration) -> f64 {
    let mut times: Vec<Duration> = (0..rounds).map(round).collect();
    times.sort();
    times[rounds / 2].as_secs_f64() * 1000.0
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn run(rounds: usize, command: &mut Command) -> f64 {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    median(rounds, |_| timed(|| assert!(command.status().unwrap().code().is_some_and(|code| code < 2), "{command:?}")))
}

/// A command with the variables that `tflab env` sets, and no shell around it.
fn in_lab(program: &str, dir: &Path) -> Command {
    let printed = succeed(command("sh").args([
        "-c",
        "eval \"$(\"$0\" env \"$1\" --shell bash)\" && printf '%s\\n' \"$PATH\" \"$TF_CLI_CONFIG_FILE\"",
        BINARY,
        LAB,
    ]));
    let mut command = command(program);
    command.envs(["PATH", "TF_CLI_CONFIG_FILE"].into_iter().zip(printed.lines())).current_dir(dir);
    command
}

/// Only Linux says.
fn peak_mib(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

/// From doing something to seeing the text that it returns, with a rest before each round.
fn reaction(terminal: &mut Terminal, mut act: impl FnMut(&mut Terminal, usize) -> String) -> f64 {
    median(15, |round| {
        std::thread::sleep(Duration::from_millis(60));
        timed(|| {
            let expected = act(terminal, round);
            terminal.wait_for(&expected);
        })
    })
}

fn one_root(modules: usize, resources: usize) -> Vec<(&'static str, f64)> {
    let folder = scratch();
    let (dir, rounds) = (folder.path(), if modules > 100 { 3 } else { 11 });
    root::write(dir, modules, resources);
    succeed(in_lab("tofu", dir).arg("init"));
    let mut rows = vec![
        ("`tofu providers`", run(rounds, in_lab("tofu", dir).arg("providers"))),
        ("`tofu console`", run(rounds / 3, in_lab("tofu", dir).arg("console"))),
        ("`inspect`, JSON", run(11, in_lab(BINARY, dir).args(["inspect", "--format", "json"]).args(AS_TOFU))),
        ("`inspect`, text", run(11, in_lab(BINARY, dir).arg("inspect").args(AS_TOFU))),
    ];
    let mut watch = in_lab(BINARY, dir);
    watch.arg("watch").args(AS_TOFU);
    let start = Instant::now();
    let mut terminal = Terminal::start(&watch, 160, 45);
    terminal.wait_for("at-the-start");
    rows.push(("first frame", start.elapsed().as_secs_f64() * 1000.0));
    let save = |path: &str, text: String, expected: String| fs::write(dir.join(path), text).map(|()| expected).unwrap();
    rows.push((
        "a tfvars save",
        reaction(&mut terminal, |_, round| {
            save("terraform.tfvars", format!("label = \"saved-{round}.\""), format!("saved-{round}."))
        }),
    ));
    let block = |round| format!("provider \"random\" {{ alias = \"own{round}x\" }}\n");
    rows.push((
        "a `.tf` save",
        reaction(&mut terminal, |_, round| {
            save("parts/0/main.tf", root::module(0, resources, &block(round)), format!("own{round}x"))
        }),
    ));
    // Made beforehand, so that only writing them counts.
    let mut states: Vec<String> =
        (0..15).rev().map(|round| root::state(modules, resources, 200, &format!("gone{round}x"))).collect();
    let rewrite = |_: &mut Terminal, round| save("terraform.tfstate", states.pop().unwrap(), format!("gone{round}x"));
    rows.push(("a state rewrite, the write included", reaction(&mut terminal, rewrite)));
    let press = |terminal: &mut Terminal, keys: &str, expected: String| (terminal.send(keys), expected).1;
    rows.push((
        "a key press",
        reaction(&mut terminal, |terminal, round| {
            press(terminal, "z", ["[Providers]", "var.label"][round % 2].to_owned())
        }),
    ));
    terminal.send("z:-var label=");
    rows.push((
        "a what-if key",
        reaction(&mut terminal, |terminal, round| press(terminal, "w", format!("\"{}\"", "w".repeat(round + 1)))),
    ));
    terminal.send("\rLL/");
    rows.push((
        "a filter key",
        reaction(&mut terminal, |terminal, round| {
            press(terminal, &"random_pet.pet1"[round..=round], format!("/{} ━", &"random_pet.pet1"[..=round]))
        }),
    ));
    rows.push(("peak memory, MiB", peak_mib(terminal.pid()).unwrap_or(f64::NAN)));
    rows
}

fn roots() {
    let columns = [one_root(1, 4), one_root(40, 50), one_root(400, 50)];
    println!("| ms | 4 resources | 2,000 | 20,000 |\n| --- | --: | --: | --: |");
    for (row, (name, _)) in columns[0].iter().enumerate() {
        println!("| {name} | {} |", columns.each_ref().map(|column| format!("{:.1}", column[row].1)).join(" | "));
    }
    let folder = scratch();
    root::write(folder.path(), 400, 50);
    fs::write(folder.path().join("terraform.tfstate"), root::state(400, 50, 10_000, "old")).unwrap();
    println!(
        "\n`inspect` with a 200 MB state: {:.0} ms\n",
        run(5, in_lab(BINARY, folder.path()).args(["inspect", "--format", "json"]).args(AS_TOFU))
    );
}

fn labs() {
    println!("| ms | tflab | the bare plans that it needs |\n| --- | --: | --: |");
    let workspace = solved(LAB, 8);
    let dir = workspace.path();
    let plan = run(11, in_lab("tofu", dir).args(["plan", "-lock=false", "-input=false"]));
    println!("| `check`, {LAB} | {:.1} | {plan:.1} |", run(11, tflab().arg("check").current_dir(dir)));
    let mut terminal = Terminal::start(tflab().current_dir(dir), 80, 24);
    terminal.wait_for("8/8");
    let report = fs::read_to_string(dir.join("report.tsv")).unwrap();
    let save = |_: &mut Terminal, round: usize| {
        fs::write(dir.join("report.tsv"), if round.is_multiple_of(2) { "wrong" } else { &report }).unwrap();
        format!("{}/8", 7 + round % 2)
    };
    println!("| an answer's save to the new score, live | {:.1} | |", reaction(&mut terminal, save));
    println!("| `env` | {:.1} | |", run(11, tflab().args(["env", LAB])));
    println!(
        "| `reset --to 8`, which replays every step | {:.0} | |",
        run(3, tflab().args(["reset", "--to", "8"]).current_dir(dir))
    );
    for lab in ["wrong-region", "hidden-constraint", "module-versions"] {
        println!("| `check`, {lab} | {:.1} | |", run(7, tflab().arg("check").current_dir(solved(lab, 7).path())));
    }
    println!();
}

fn class() {
    let (finished, folder) = (solved(LAB, 8), scratch());
    let seats: Vec<String> = (0..1000).map(|seat| format!("seat-{seat}")).collect();
    for seat in &seats {
        fs::create_dir(folder.path().join(seat)).unwrap();
        tflab::workspace::files::copy_contents(finished.path(), &folder.path().join(seat)).unwrap();
    }
    let cores = std::thread::available_parallelism().unwrap();
    let script =
        format!("printf '%s\\n' \"$@\" | xargs -P {cores} -I DIR tofu -chdir=DIR plan -lock=false -input=false");
    let bare = run(1, in_lab("sh", folder.path()).args(["-c", &script, "sh"]).args(&seats[..100]));
    let ours = run(1, tflab().args(["class", LAB]).args(&seats[..100]).current_dir(folder.path()));
    println!(
        "`class` of 100: {:.1} s, against {:.1} s for their plans under `xargs -P {cores}` ({:.2} times)",
        ours / 1000.0,
        bare / 1000.0,
        ours / bare
    );
    let (start, mut peak) = (Instant::now(), f64::NAN);
    let mut child =
        tflab().args(["class", LAB]).args(&seats).current_dir(folder.path()).stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak_mib(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(child.wait().unwrap().success());
    println!("`class` of 1,000: {:.0} s, and {peak:.0} MiB at the peak", start.elapsed().as_secs_f64());
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 3] = [("roots", roots), ("labs", labs), ("class", class)];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
        .for_each(|(_, part)| part());
}
