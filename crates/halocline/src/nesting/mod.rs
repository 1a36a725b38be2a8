//! Where two levels meet: what passes between them, and the ledger that books it.

mod answer;
mod feed;
mod ledger;

pub use answer::SolverLevel;
pub(crate) use answer::answer;
pub(crate) use feed::OceanFeed;
pub use ledger::Ledger;
