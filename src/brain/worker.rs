//! A thread for work on files, so that a slow disk or another program's lock cannot make a move late.

use std::sync::mpsc::{Receiver, Sender, channel};

type Job = Box<dyn FnOnce() + Send>;

/// It does its jobs in order. Its thread starts with the first.
#[derive(Default)]
pub(super) struct Worker {
    jobs: Option<Sender<Job>>,
}

impl Worker {
    /// The receiver gets the result, unless the thread has failed.
    pub fn start<R: Send + 'static>(&mut self, work: impl FnOnce() -> R + Send + 'static) -> Receiver<R> {
        let jobs = self.jobs.get_or_insert_with(|| {
            let (jobs, queue) = channel::<Job>();
            let _ = std::thread::Builder::new().spawn(move || queue.into_iter().for_each(|job| job()));
            jobs
        });
        let (result, receiver) = channel();
        let _ = jobs.send(Box::new(move || drop(result.send(work()))));
        receiver
    }
}
