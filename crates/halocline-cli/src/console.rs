//! Writing to the terminal. `println!` would panic if a pipe's reader had gone.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Writes a command's result to standard output. A reader that has stopped reading is no failure.
pub fn print(text: &str) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            error(&format_args!("standard output cannot be written: {cause}"));
            ExitCode::from(crate::FAILED)
        }
        _ => ExitCode::SUCCESS,
    }
}

pub fn warning(message: &impl Display) {
    note(&format_args!("warning: {message}"));
}

pub fn error(message: &impl Display) {
    note(&format_args!("error: {message}"));
}

/// Writes one line to standard error, less any control codes that a user's names hold.
pub fn note(message: &impl Display) {
    let line = message.to_string().replace(char::is_control, " ");
    let _ = writeln!(io::stderr(), "{line}");
}
