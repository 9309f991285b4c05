//! The terminal while a full-screen view is up. It is restored on every way out, a panic or a signal included.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use crossterm::event::{self, Event, EventStream, KeyEventKind, MouseEventKind};
use crossterm::{cursor, execute, terminal};
use futures_util::StreamExt;
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};
use rustix::process::{Signal, getpid, kill_process};
use tokio::signal::unix::{self, SignalKind, signal};

use crate::msg;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    /// `None` while another program has the terminal, since the stream would take its keys.
    events: Option<EventStream>,
    /// Terminate, hang up, quit and interrupt.
    signals: [unix::Signal; 4],
}

pub fn require_terminal() -> Result<()> {
    let is_capable = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    ensure!(is_capable, msg!("no-terminal"));
    Ok(())
}

/// Takes the terminal for as long as `view` runs.
pub fn run<T>(view: impl AsyncFnOnce(&mut Screen) -> Result<T>) -> Result<T> {
    require_terminal()?;
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| (release(), report_panic(panic)).1));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let signals = [
            signal(SignalKind::terminate())?,
            signal(SignalKind::hangup())?,
            signal(SignalKind::quit())?,
            signal(SignalKind::interrupt())?,
        ];
        view(&mut Screen { terminal: take()?, events: Some(EventStream::new()), signals }).await
    })
}

fn take() -> io::Result<Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        terminal::Clear(terminal::ClearType::All),
        event::EnableMouseCapture,
        event::EnableBracketedPaste
    )?;
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))
}

/// Errors are of no use here: the terminal may be gone.
fn release() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        execute!(
            io::stdout(),
            event::DisableBracketedPaste,
            event::DisableMouseCapture,
            terminal::LeaveAlternateScreen,
            cursor::Show
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}

impl Screen {
    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.terminal.draw(paint).map(drop)
    }

    /// The next thing that the user does. `None` when it is time to go.
    pub async fn input(&mut self) -> Option<Event> {
        let [terminate, hang_up, quit, interrupt] = &mut self.signals;
        loop {
            let event = tokio::select! {
                event = self.events.as_mut()?.next() => event?.ok()?,
                _ = terminate.recv() => return None,
                _ = hang_up.recv() => return None,
                _ = quit.recv() => return None,
                _ = interrupt.recv() => return None,
            };
            match event {
                Event::Key(key) if key.kind == KeyEventKind::Release => {}
                Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)) => {}
                event => return Some(event),
            }
        }
    }

    /// Gives the terminal back for a while.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.events = None;
        release();
        let result = work();
        // A Ctrl-C in the meantime was meant for the other program.
        self.signals[3] = signal(SignalKind::interrupt())?;
        (self.terminal, self.events) = (take()?, Some(EventStream::new()));
        Ok(result)
    }

    pub fn suspend(&mut self) -> io::Result<()> {
        Ok(self.lend(|| kill_process(getpid(), Signal::TSTP))??)
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), crossterm::clipboard::CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        release();
    }
}
