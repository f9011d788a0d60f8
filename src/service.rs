//! Answers JSON requests on several threads, and cancels them.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use anyhow::anyhow;
use serde_json::{Value, json};

use crate::analysis::Analyst;
use crate::api::{self, Client, Request};
use crate::jobs::lock;

/// Beyond so many waiting requests, the sender waits too.
const MAX_WAITING: usize = 100_000;

/// Takes a request's messages, and is told which is the last.
pub(crate) type Outlet = Arc<dyn Fn(Value, bool) + Send + Sync>;

struct Job {
    request: Request,
    stop: Arc<AtomicBool>,
    outlet: Outlet,
}

struct Caller<'a>(&'a AtomicBool, &'a Outlet);

impl Client for Caller<'_> {
    fn send(&mut self, message: Value) {
        self.1(message, false);
    }

    fn should_stop(&mut self) -> bool {
        self.0.load(Relaxed)
    }
}

struct Shared {
    /// The requests with an id that have not had their last message.
    open: Mutex<HashMap<String, Arc<AtomicBool>>>,
    /// The last one that was used is used next, since its table fits the positions at hand.
    analysts: Mutex<Vec<Analyst>>,
}

pub(crate) struct Service {
    shared: Arc<Shared>,
    searches: SyncSender<Job>,
    quick: SyncSender<Job>,
    threads: Vec<JoinHandle<()>>,
}

impl Shared {
    fn work(&self, Job { request, stop, outlet }: Job, analyst: &mut Analyst) -> (Value, Outlet) {
        let id = request.id.clone();
        let mut caller = Caller(&stop, &outlet);
        let last = if caller.should_stop() {
            let mut refusal = api::outcome(&id, Err(anyhow!("it was cancelled before it began")));
            refusal["cancelled"] = true.into();
            refusal
        } else {
            request.answer(analyst, &mut caller)
        };
        lock(&self.open).remove(&id.to_string());
        (last, outlet)
    }

    fn search(&self, jobs: &Mutex<Receiver<Job>>) {
        let next = || lock(jobs).recv().ok();
        while let Some(job) = next() {
            let mut analyst = lock(&self.analysts).pop().expect("each thread has brought one");
            let (last, outlet) = self.work(job, &mut analyst);
            lock(&self.analysts).push(analyst);
            outlet(last, true);
        }
    }
}

impl Service {
    /// Runs up to `jobs` searches at once. Requests that search nothing never wait for them.
    pub fn start(jobs: usize, analyst: impl Fn() -> anyhow::Result<Analyst>) -> anyhow::Result<Self> {
        let analysts = (0..jobs).map(|_| analyst()).collect::<anyhow::Result<_>>()?;
        let shared = Arc::new(Shared { open: Mutex::default(), analysts: Mutex::new(analysts) });
        let (searches, waiting) = sync_channel(MAX_WAITING);
        let (quick, quick_waiting) = sync_channel::<Job>(MAX_WAITING);
        let waiting = Arc::new(Mutex::new(waiting));
        let thread = || std::thread::Builder::new().stack_size(crate::engine::STACK_BYTES);
        let mut threads = Vec::new();
        for _ in 0..jobs {
            let (shared, waiting) = (shared.clone(), waiting.clone());
            threads.push(thread().spawn(move || shared.search(&waiting))?);
        }
        let (own, mut analyst) = (shared.clone(), analyst()?);
        threads.push(thread().spawn(move || {
            for job in quick_waiting {
                let (last, outlet) = own.work(job, &mut analyst);
                outlet(last, true);
            }
        })?);
        Ok(Self { shared, searches, quick, threads })
    }

    /// Every `line` gets exactly one last message. Returns the flag that stops its work.
    pub fn submit(&self, line: &[u8], outlet: Outlet) -> Arc<AtomicBool> {
        let stop = Arc::new(AtomicBool::new(false));
        match Request::parse(line) {
            Err(refusal) => outlet(refusal, true),
            Ok(mut request) => match request.target() {
                Some(target) => {
                    let found = |target: Value| {
                        lock(&self.shared.open).get(&target.to_string()).map(|stop| stop.store(true, Relaxed))
                    };
                    outlet(
                        api::outcome(
                            &request.id,
                            target.map(|target| json!({ "found": found(target).is_some() })),
                        ),
                        true,
                    );
                }
                None => self.enqueue(Job { request, stop: stop.clone(), outlet }),
            },
        }
        stop
    }

    fn enqueue(&self, job: Job) {
        let id = &job.request.id;
        if !id.is_null() {
            let stop = lock(&self.shared.open).entry(id.to_string()).or_insert(job.stop.clone()).clone();
            if !Arc::ptr_eq(&stop, &job.stop) {
                return (job.outlet)(
                    api::outcome(id, Err(anyhow!("a request with this id is still running"))),
                    true,
                );
            }
        }
        let queue = if job.request.is_quick() { &self.quick } else { &self.searches };
        queue.send(job).expect("the threads end only after the service");
    }

    /// Waits until every request has its answer.
    pub fn finish(self) {
        drop((self.searches, self.quick));
        self.threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
