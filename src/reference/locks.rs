//! Per-name locks that report a cycle instead of deadlocking.

use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, ThreadId};

use super::error::LoadError;

/// A thread holds a name while it defines that class, and asks for another only to load a
/// supertype. So a cycle of waiting threads is a cycle of supertypes.
#[derive(Default)]
pub struct NameLocks {
    claims: Mutex<Claims>,
    released: Condvar,
}

/// Both lists are short: one item per definition in progress.
#[derive(Default)]
struct Claims {
    held: Vec<(Arc<str>, ThreadId)>,
    awaited: Vec<(Arc<str>, ThreadId)>,
}

impl Claims {
    fn holder(&self, name: &str) -> Option<ThreadId> {
        self.held.iter().find(|(held, _)| **held == *name).map(|(_, thread)| *thread)
    }

    /// Ends because `lock` never lets the waiting threads form a cycle.
    fn depends_on(&self, holder: ThreadId, thread: ThreadId) -> bool {
        let blocker = |waiter: &ThreadId| {
            let (name, _) = self.awaited.iter().find(|(_, thread)| thread == waiter)?;
            self.holder(name)
        };
        std::iter::successors(Some(holder), blocker).any(|blocker| blocker == thread)
    }
}

impl NameLocks {
    pub fn lock(&self, name: &str) -> Result<NameGuard<'_>, LoadError> {
        let me = thread::current().id();
        let name = Arc::<str>::from(name);
        let mut claims = self.claims.lock().unwrap();
        while let Some(holder) = claims.holder(&name) {
            if claims.depends_on(holder, me) {
                return Err(LoadError::ClassCircularity(name.to_string()));
            }
            claims.awaited.push((name.clone(), me));
            claims = self.released.wait(claims).unwrap();
            claims.awaited.retain(|(_, thread)| *thread != me);
        }
        claims.held.push((name.clone(), me));
        Ok(NameGuard { locks: self, name })
    }

    pub fn is_held_by_this_thread(&self, name: &str) -> bool {
        let holder = self.claims.lock().unwrap().holder(name);
        holder.is_some_and(|holder| holder == thread::current().id())
    }
}

pub struct NameGuard<'a> {
    locks: &'a NameLocks,
    pub name: Arc<str>,
}

impl Drop for NameGuard<'_> {
    fn drop(&mut self) {
        let mut claims = self.locks.claims.lock().unwrap();
        claims.held.retain(|(name, _)| !Arc::ptr_eq(name, &self.name));
        // Notifying costs a system call even when nobody waits.
        if !claims.awaited.is_empty() {
            self.locks.released.notify_all();
        }
    }
}
