//! Keeps calls that were sent together in the order in which they came.
//!
//! A change waits for every call before it, and a read waits for the changes before it. So reads
//! run side by side, and each call sees the files as if the calls had been made one at a time.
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
    pub fn add_read(&mut self) -> Ticket {
        Ticket {
            earlier: Vec::from_iter(self.last_change.clone()),
            _held_until_done: self.reads.clone(),
        }
    }

    pub fn add_change(&mut self) -> Ticket {
        let (sender, receiver) = watch::channel(());
        let mut earlier = Vec::from_iter(self.last_change.replace(receiver));
        earlier.push(std::mem::take(&mut self.reads).subscribe());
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
