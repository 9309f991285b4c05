//! The terminal while a full-screen view is up. It is restored on every way out, a panic or a signal included.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event, EventStream, KeyEventKind, MouseEventKind};
use crossterm::{cursor, execute, terminal};
use futures_util::StreamExt;
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};
use rustix::process::{Signal, kill_current_process_group};
use tokio::signal::unix::{self, SignalKind, signal};

use crate::msg;

/// How often to ask whether the terminal is still there. A shell need not pass on the signal that says it has gone.
const HANG_UP_POLL: Duration = Duration::from_secs(2);

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    /// Dropping it panics if the terminal has gone, and `release` does all that it would.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    /// `None` while another program has the terminal, since the stream would take its keys.
    events: Option<EventStream>,
    /// Terminate, hang up, quit and interrupt.
    signals: [unix::Signal; 4],
    was_lent: bool,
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
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let terminal = ManuallyDrop::new(Terminal::new(backend)?);
        let mut screen = Screen { terminal, events: None, signals, was_lent: false };
        screen.take()?;
        view(&mut screen).await
    })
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
    fn take(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All),
            event::EnableMouseCapture,
            event::EnableBracketedPaste
        )?;
        // Forgets the last frame, so that the next is drawn whole.
        self.terminal.swap_buffers();
        self.events = Some(EventStream::new());
        Ok(())
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.terminal.draw(paint).map(drop)
    }

    /// The next thing that the user does. `None` when it is time to go.
    pub async fn input(&mut self) -> Option<Event> {
        let [terminate, hang_up, quit, interrupt] = &mut self.signals;
        if self.was_lent {
            // A Ctrl-C or Ctrl-\ was meant for the other program. The runtime hands it over only once it has been idle.
            tokio::time::sleep(Duration::from_millis(1)).await;
            (*quit, *interrupt) = (signal(SignalKind::quit()).ok()?, signal(SignalKind::interrupt()).ok()?);
            self.was_lent = false;
        }
        loop {
            let event = tokio::select! {
                event = self.events.as_mut()?.next() => event?.ok()?,
                _ = terminate.recv() => return None,
                _ = hang_up.recv() => return None,
                _ = quit.recv() => return None,
                _ = interrupt.recv() => return None,
                () = tokio::time::sleep(HANG_UP_POLL) => if io::stdin().is_terminal() { continue } else { return None },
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
        // Dropping the stream left a wake-up behind, and crossterm overlooks a key that arrives together with one.
        event::poll(Duration::ZERO)?;
        self.was_lent = true;
        self.take().map(|()| result)
    }

    /// Stops the whole job, as the terminal would. A shell takes no notice while any part of it runs.
    pub fn suspend(&mut self) -> io::Result<()> {
        Ok(self.lend(|| kill_current_process_group(Signal::TSTP))??)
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
