//! Does a piece of work only once, however many threads ask for its result. The work may fail.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Result, anyhow};

use crate::cache::Key;

/// Holds the result of one piece of work. An error is kept as its message, since errors cannot be
/// cloned.
pub struct OnceResult<T>(OnceLock<Result<T, String>>);

impl<T> OnceResult<T> {
    pub fn new() -> Self {
        Self(OnceLock::new())
    }

    /// Returns the stored result. The first call does `work` to get it.
    pub fn get_or_init(&self, work: impl FnOnce() -> Result<T>) -> Result<&T> {
        let Self(cell) = self;
        // `{error:#}` writes the error together with its causes.
        let result = cell.get_or_init(|| work().map_err(|error| format!("{error:#}")));
        result.as_ref().map_err(|message| anyhow!(message.clone()))
    }
}

/// Holds one result for each key.
pub struct OncePerKey<T> {
    slots: Mutex<HashMap<Key, Arc<OnceResult<T>>>>,
}

impl<T: Clone> OncePerKey<T> {
    pub fn new() -> Self {
        Self {
            slots: Mutex::default(),
        }
    }

    /// Returns the stored result for this key. The first call with the key does `work` to get it.
    pub fn get_or_init(&self, key: Key, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.slot(key).get_or_init(work).cloned()
    }

    /// Finds or adds the slot for a key. The map is locked only for this step, so that work for
    /// different keys can go on in parallel.
    fn slot(&self, key: Key) -> Arc<OnceResult<T>> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        slots
            .entry(key)
            .or_insert_with(|| Arc::new(OnceResult::new()))
            .clone()
    }
}
