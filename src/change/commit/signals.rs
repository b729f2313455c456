//! Holding back the signals that would end the process in the middle of a commit.
//!
//! Blocking them would not do, since another thread would take them. Nor would `signal_hook`, whose
//! handlers stay for good, and would be in the way of a command that the same call runs afterwards.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use libc::{SIGHUP, SIGINT, SIGTERM};

/// The last signal that was held back, or zero.
static ARRIVED: AtomicI32 = AtomicI32::new(0);
/// Handlers belong to the whole process, so its threads take turns.
static TURN: Mutex<()> = Mutex::new(());

/// While this lives, SIGINT, SIGTERM and SIGHUP are only noted. One that came is raised when it is dropped.
pub struct HeldSignals {
    /// What each signal did before.
    previous: Vec<(c_int, libc::sigaction)>,
    _turn: MutexGuard<'static, ()>,
}

impl HeldSignals {
    pub fn hold() -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut previous = Vec::new();
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let before = exchange_action(signal, None);
            // A signal that is ignored, as under `nohup`, is no reason to give up.
            if before.sa_sigaction != libc::SIG_IGN {
                let mut noting = before;
                noting.sa_sigaction = note as extern "C" fn(c_int) as libc::sighandler_t;
                noting.sa_flags = libc::SA_RESTART;
                exchange_action(signal, Some(&noting));
                previous.push((signal, before));
            }
        }
        Self {
            previous,
            _turn: turn,
        }
    }

    pub fn any_arrived(&self) -> bool {
        ARRIVED.load(Ordering::SeqCst) != 0
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        for (signal, before) in &self.previous {
            exchange_action(*signal, Some(before));
        }
        let signal = ARRIVED.swap(0, Ordering::SeqCst);
        if signal != 0 {
            let _ = signal_hook::low_level::raise(signal);
        }
    }
}

extern "C" fn note(signal: c_int) {
    ARRIVED.store(signal, Ordering::SeqCst);
}

/// Returns what `signal` does, and makes it do `new` if that is given.
#[expect(unsafe_code, reason = "no safe interface puts a signal's action back")]
fn exchange_action(signal: c_int, new: Option<&libc::sigaction>) -> libc::sigaction {
    let new = new.map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: all zeros is a valid `sigaction`, and both pointers are valid or null. The action that
    // is set is one that was in force before, or `note`, which only stores to an atomic.
    unsafe {
        let mut old = std::mem::zeroed();
        libc::sigaction(signal, new, &raw mut old);
        old
    }
}
