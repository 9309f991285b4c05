//! Makes sure that no process outlives its use, even when tflab itself is killed.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// Waits for its input to end, which it does however tflab goes, then ends its whole process group.
const WATCHDOG: &str =
    r#"trap '' HUP INT TERM; read -r _; [ -z "$1" ] || [ ! -e "$1" ] || /bin/rm -rf -- "$1"; kill -s KILL 0"#;

/// Output past this much is dropped.
const OUTPUT_BYTES: usize = 1 << 20;

/// Every process started under it, and their children, end when it is dropped.
pub struct Supervisor {
    watchdog: Child,
}

impl Supervisor {
    /// `scratch` is a folder to remove if tflab is killed first.
    pub fn new(scratch: Option<&Path>) -> io::Result<Supervisor> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCHDOG, "tflab-watchdog"]).args(scratch).current_dir("/").env_clear().process_group(0);
        Ok(Supervisor { watchdog: command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()? })
    }

    pub fn adopt<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.process_group(self.watchdog.id() as i32).stdin(Stdio::null())
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.watchdog),
            rustix::process::Signal::KILL,
        )
        .ok();
        self.watchdog.wait().ok();
    }
}

/// Runs a command to its end, passing on what it prints to either stream as it comes. `None` after a timeout.
pub fn run(
    mut command: Command,
    timeout: Duration,
    mut on_output: impl FnMut(&[u8]),
) -> io::Result<Option<ExitStatus>> {
    let supervisor = Supervisor::new(None)?;
    let (mut output, writer) = io::pipe()?;
    let mut child = supervisor.adopt(&mut command).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    drop(command);
    let (finished, timer) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let timed_out = scope.spawn(move || {
            let _ends_the_group = supervisor;
            timer.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout)
        });
        let status = scope.spawn(move || (child.wait(), drop(finished)).0);
        let (mut buffer, mut total) = ([0; 4096], 0);
        while let Ok(length @ 1..) = output.read(&mut buffer) {
            total += length;
            if total <= OUTPUT_BYTES {
                on_output(&buffer[..length]);
            }
        }
        let status = status.join().expect("waiting does not panic")?;
        Ok((!timed_out.join().expect("waiting does not panic")).then_some(status))
    })
}

/// Whether the command succeeded, and what it printed.
pub fn capture(command: Command, timeout: Duration) -> io::Result<(bool, String)> {
    let mut output = Vec::new();
    let status = run(command, timeout, |bytes| output.extend(bytes))?;
    Ok((status.is_some_and(|status| status.success()), crate::lab::decode_text(&output)))
}
