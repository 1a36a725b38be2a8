//! Shallow water against exact solutions, its own ledger, the ocean and bad settings.

mod allocation;
mod conservation;
mod edges;
mod exact;
mod input;
mod nesting;
mod support;
