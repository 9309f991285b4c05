//! Runs a program on a pseudo-terminal, and reads its screen as a user would.
#![allow(dead_code, reason = "the tests and the benchmark each use a part of this")]
#![allow(clippy::disallowed_methods, reason = "tests set up files and start processes")]

use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};

/// It only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    /// `None` once the terminal is closed.
    line: Option<Line>,
    display: Arc<(Mutex<Display>, Condvar)>,
    first_modes: String,
}

struct Line {
    master: Box<dyn MasterPty + Send>,
    /// Taken at the first key, because dropping it types an end of file.
    keyboard: Option<Box<dyn Write + Send>>,
    reader: JoinHandle<()>,
}

struct Display {
    parser: vt100::Parser,
    output: Vec<u8>,
    has_ended: bool,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { cols: columns, rows, ..PtySize::default() }
}

/// Echo, line editing and signal keys.
fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().map(|modes| (modes.local_flags, modes.input_flags, modes.output_flags)))
}

impl Terminal {
    /// The program gets the variables that are set on `command`, and inherits none.
    pub fn start(command: &Command, columns: u16, rows: u16) -> Terminal {
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.env_clear();
        command.get_envs().filter_map(|(name, value)| Some((name, value?))).for_each(|(name, value)| {
            builder.env(name, value);
        });
        builder.cwd(command.get_current_dir().unwrap_or(&std::env::current_dir().unwrap()));

        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let (mut source, first_modes) = (pair.master.try_clone_reader().unwrap(), modes(pair.master.as_ref()));
        let blank = Display { parser: vt100::Parser::new(rows, columns, 0), output: Vec::new(), has_ended: false };
        let display = Arc::new((Mutex::new(blank), Condvar::new()));
        let shared = display.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            loop {
                let length = source.read(&mut buffer).unwrap_or(0);
                let mut display = shared.0.lock().unwrap_or_else(PoisonError::into_inner);
                display.parser.process(&buffer[..length]);
                display.output.extend(&buffer[..length]);
                display.has_ended |= length == 0;
                shared.1.notify_all();
                if display.has_ended {
                    return;
                }
            }
        });
        let child = pair.slave.spawn_command(builder).unwrap();
        Terminal { child, line: Some(Line { master: pair.master, keyboard: None, reader }), display, first_modes }
    }

    fn display(&self) -> MutexGuard<'_, Display> {
        self.display.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn line(&self) -> &Line {
        self.line.as_ref().expect("the terminal is open")
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
    }

    pub fn send(&mut self, keys: &str) {
        let Line { master, keyboard, .. } = self.line.as_mut().expect("the terminal is open");
        keyboard.get_or_insert_with(|| master.take_writer().unwrap()).write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.display().parser.screen_mut().set_size(rows, columns);
        self.line().master.resize(size(columns, rows)).unwrap();
    }

    pub fn text(&self) -> String {
        text_of(self.display().parser.screen())
    }

    /// Every byte that the program has written.
    pub fn output(&self) -> Vec<u8> {
        self.display().output.clone()
    }

    /// Every top line that there has been, however briefly. The size must not have changed.
    pub fn top_lines(&self) -> Vec<String> {
        let (rows, columns) = self.display().parser.screen().size();
        let (mut parser, mut lines) = (vt100::Parser::new(rows, columns, 0), Vec::new());
        for piece in self.output().split_inclusive(|&byte| byte == 0x1b) {
            parser.process(piece);
            lines.extend(parser.screen().rows(0, columns).next().filter(|line| lines.last() != Some(line)));
        }
        lines
    }

    /// Returns as soon as the text is on the screen.
    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.wait_until(&format!("`{text}` is on the screen"), |screen| screen.contains(text));
    }

    #[track_caller]
    pub fn wait_while(&self, text: &str) {
        self.wait_until(&format!("`{text}` has left the screen"), |screen| !screen.contains(text));
    }

    /// Returns the screen's text as soon as `holds` is true of it.
    #[track_caller]
    pub fn wait_until(&self, what: &str, mut holds: impl FnMut(&str) -> bool) -> String {
        let (mut text, mut held) = (String::new(), false);
        drop(self.display.1.wait_timeout_while(self.display(), PATIENCE, |display| {
            text = text_of(display.parser.screen());
            held = holds(&text);
            !held && !display.has_ended
        }));
        assert!(held, "gave up waiting until {what}:\n{text}");
        text
    }

    /// Waits for the program to end, and for the last of its output.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = self.child.try_wait().unwrap().filter(|_| self.display().has_ended) {
                return status;
            }
            assert!(Instant::now() < deadline, "the program did not end:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Whether the screen and the keyboard are as a shell expects them.
    pub fn is_restored(&self) -> bool {
        let display = self.display();
        let screen = display.parser.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            && modes(self.line().master.as_ref()) == self.first_modes
    }

    /// Closes the terminal's window, as it were.
    pub fn close(&mut self) {
        let Some(Line { master, reader, .. }) = self.line.take() else { return };
        self.display().has_ended = true;
        // The reader keeps the terminal open until it wakes.
        let flags = OFlags::WRONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        if let Some(device) = master.tty_name().and_then(|name| rustix::fs::open(name, flags, Mode::empty()).ok()) {
            rustix::io::write(device, b"\0").ok();
        }
        reader.join().ok();
    }
}

/// One line for each row, even where the terminal counts a full row as wrapped.
fn text_of(screen: &vt100::Screen) -> String {
    screen.rows(0, screen.size().1).collect::<Vec<_>>().join("\n")
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal(Signal::KILL);
        }
        self.close();
        self.child.wait().ok();
    }
}
