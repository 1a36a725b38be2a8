//! Refusing what would not fit in memory, before any of it is allocated.

use std::fs;

use crate::InputError;

/// Asks the system for the whole amount at once, without touching it.
pub(crate) fn require_memory(bytes: u64, remedy: &str) -> Result<(), InputError> {
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    std::hint::black_box(&trial);
    if granted.is_ok() && container_limit().is_none_or(|limit| bytes <= limit) {
        return Ok(());
    }
    let message = format!(
        "the scene needs about {} MB of memory, which is more than there is",
        bytes / 1_000_000
    );
    Err(InputError::new(message).with_remedy(remedy))
}

/// Linux grants a container more than its limit, and kills it once that is touched.
fn container_limit() -> Option<u64> {
    let read = |name| fs::read_to_string(format!("/sys/fs/cgroup/{name}")).ok();
    let limit = read("memory.max").or_else(|| read("memory/memory.limit_in_bytes"))?;
    limit.trim().parse().ok()
}
