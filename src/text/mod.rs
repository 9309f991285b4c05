//! Words for people: messages in two languages, styled lines, wrapping and Markdown.

pub mod highlight;
pub mod markdown;
mod message;
mod styled;
pub mod theme;
mod wrap;

pub use message::{Argument, Lang, Message};
pub use styled::{Line, Role, printable};
