//! Refusing what would not fit in memory, before any of it is allocated.

use crate::InputError;

/// Asks the system for the whole amount at once, without touching it.
pub(crate) fn require_memory(bytes: u64, remedy: &str) -> Result<(), InputError> {
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    std::hint::black_box(&trial);
    granted.map_err(|_| {
        InputError::new(format!(
            "the scene needs about {} MB of memory, which is more than there is",
            bytes / 1_000_000
        ))
        .with_remedy(remedy)
    })
}
