//! Keeps calls that were sent together in the order in which they came.
//!
//! A change waits for every call before it, and a read waits for the changes before it. So reads
//! run side by side, and each call sees the files as if the calls had been made one at a time.
//!
//! A command or a download is queued as a read, and `server` lets it leave the queue as it starts.
//!
//! The end of a call is signalled by dropping its [`Ticket`], which closes a channel.

use tokio::sync::watch;

/// Hands out a [`Ticket`] to each call as it arrives.
#[derive(Default)]
pub struct CallQueue {
    /// Closes when the latest change is over.
    last_change: Option<watch::Receiver<()>>,
    /// Each read since that change holds a copy.
    reads: watch::Sender<()>,
}

/// A call's place in the queue. Later calls that depend on it wait until it is dropped.
#[derive(Clone)]
pub struct Ticket {
    earlier: Vec<watch::Receiver<()>>,
    _held_until_done: watch::Sender<()>,
}

impl CallQueue {
    /// Queues a call behind the latest change.
    pub fn add_read(&mut self) -> Ticket {
        Ticket {
            earlier: Vec::from_iter(self.last_change.clone()),
            _held_until_done: self.reads.clone(),
        }
    }

    /// Queues a call behind all earlier calls.
    pub fn add_change(&mut self) -> Ticket {
        let (sender, receiver) = watch::channel(());
        let previous_change = self.last_change.replace(receiver);
        // Later reads get a new channel, so the old one closes when the reads so far are over.
        let previous_reads = std::mem::take(&mut self.reads);
        let mut earlier = Vec::from_iter(previous_change);
        earlier.push(previous_reads.subscribe());
        Ticket {
            earlier,
            _held_until_done: sender,
        }
    }
}

impl Ticket {
    /// Waits until the calls that this one depends on are over.
    pub async fn wait(&mut self) {
        for earlier in &mut self.earlier {
            // Nothing is ever sent, so this ends when the channel closes.
            let _ = earlier.changed().await;
        }
    }
}
