//! A step's checks as lines. A mark always carries the meaning that the colour repeats.

use crate::lab::grade::{CheckReport, Status};
use crate::text::{Line, Role};

pub fn mark(status: Status) -> Line {
    match status {
        Status::Passed => Line::of(Role::Good, "✓"),
        Status::Failed => Line::of(Role::Bad, "✗"),
        Status::Blocked => Line::of(Role::Warn, "!"),
        Status::Pending => Line::of(Role::Accent, "…"),
        Status::Waiting => Line::of(Role::Dim, "○"),
    }
}

/// `styled` makes a line of a sentence: with its backticks, or with code coloured in their place.
pub fn check(check: &CheckReport, with_detail: bool, width: usize, styled: fn(Role, &str) -> Line) -> Vec<Line> {
    let role = if check.status == Status::Waiting { Role::Dim } else { Role::Plain };
    let mut lines = styled(role, &check.label).hanging(mark(check.status).with(Role::Plain, " "), width);
    if with_detail && check.status > Status::Waiting && !check.detail.is_empty() {
        let position = check
            .position()
            .filter(|position| !check.detail.contains(position))
            .map(|position| format!(" ({position})"));
        let detail = styled(if check.status == Status::Pending { Role::Dim } else { Role::Warn }, &check.detail)
            .with(Role::Dim, position.unwrap_or_default());
        lines.extend(detail.hanging(Line::default().padded(2), width));
    }
    lines
}
