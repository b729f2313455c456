//! Signals every descendant of this process, whatever group or session it has moved to.

pub use platform::{adopt_orphans, signal_descendants};

#[cfg(target_os = "linux")]
#[expect(
    clippy::disallowed_methods,
    reason = "/proc describes processes, not files"
)]
mod platform {
    use std::collections::HashMap;

    use bstr::ByteSlice;
    use rustix::io::Errno;
    use rustix::process::{self, Pid, PidfdFlags, Signal};

    /// Keeps descendants whose parent dies below this process, where they can still be found.
    /// Says whether that was allowed; an emulator may refuse it.
    pub fn adopt_orphans() -> bool {
        process::set_child_subreaper(Some(process::getpid())).is_ok()
    }

    /// Signals every descendant but those in the group `signalled`, which have had the signal already.
    pub fn signal_descendants(signal: Signal, signalled: Option<Pid>) {
        let mut children: HashMap<Pid, Vec<ProcessInfo>> = HashMap::new();
        for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
            let id = entry
                .file_name()
                .to_str()
                .and_then(|name| Pid::from_raw(name.parse().ok()?));
            if let Some(process) = id.and_then(ProcessInfo::read) {
                children.entry(process.parent).or_default().push(process);
            }
        }
        let mut parents = vec![process::getpid()];
        while let Some(parent) = parents.pop() {
            for child in children.remove(&parent).unwrap_or_default() {
                parents.push(child.id);
                if Some(child.group) != signalled {
                    child.signal(signal);
                }
            }
        }
    }

    /// A process as `/proc` described it at one moment.
    struct ProcessInfo {
        id: Pid,
        parent: Pid,
        group: Pid,
        /// Tells it from a later process with the same id.
        started: u64,
    }

    impl ProcessInfo {
        /// See proc_pid_stat(5). The name, in brackets, may hold any byte.
        fn read(id: Pid) -> Option<Self> {
            let stat = std::fs::read(format!("/proc/{}/stat", id.as_raw_nonzero())).ok()?;
            let (_, after_name) = stat.rsplit_once_str(")")?;
            let fields: Vec<_> = after_name.to_str().ok()?.split_whitespace().collect();
            let pid = |index: usize| Pid::from_raw(fields.get(index)?.parse().ok()?);
            Some(Self {
                id,
                parent: pid(1)?,
                group: pid(2)?,
                started: fields.get(19)?.parse().ok()?,
            })
        }

        /// The handle pins a process, and the start time shows that it is still the one that was found.
        fn signal(&self, signal: Signal) {
            let handle = process::pidfd_open(self.id, PidfdFlags::empty());
            if Self::read(self.id).is_some_and(|now| now.started == self.started) {
                // It may have ended since, which is all that was wanted.
                let _ = match handle {
                    Ok(handle) => process::pidfd_send_signal(handle, signal),
                    Err(Errno::SRCH) => Ok(()),
                    Err(_) => process::kill_process(self.id, signal),
                };
            }
        }
    }
}

/// Elsewhere only the command's process group can be reached.
#[cfg(not(target_os = "linux"))]
mod platform {
    use rustix::process::{Pid, Signal};

    pub fn adopt_orphans() -> bool {
        false
    }

    pub fn signal_descendants(_: Signal, _: Option<Pid>) {}
}
