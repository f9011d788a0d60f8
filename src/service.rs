//! Answers JSON requests on several threads, and cancels them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::analysis::{Analyst, Error};
use crate::api::{Client, Id, Message, OutsideEngine, Reply, Request, Task};
use crate::jobs::lock;

/// While the open requests hold more memory than this, the sender of the next one waits.
const MAX_OPEN_BYTES: usize = 256 << 20;
/// What a request holds beside its own fields.
const JOB_BYTES: usize = 1024;

/// Takes a request's messages.
pub(crate) type Outlet = Arc<dyn Fn(&Message) + Send + Sync>;

struct Caller {
    stop: Arc<AtomicBool>,
    outlet: Outlet,
}

impl Client for Caller {
    fn send(&mut self, message: &Message) {
        (self.outlet)(message);
    }

    fn should_stop(&mut self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// Threads, each of which has brought an analyst.
struct Workers {
    pool: ThreadPool,
    /// The last one that was used is used next, since its table fits the positions at hand.
    analysts: Arc<Mutex<Vec<Analyst>>>,
}

impl Workers {
    fn start(threads: usize, analyst: &impl Fn() -> anyhow::Result<Analyst>) -> anyhow::Result<Self> {
        let analysts = (0..threads).map(|_| analyst()).collect::<anyhow::Result<_>>()?;
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::engine::STACK_BYTES).build()?;
        Ok(Self { pool, analysts: Arc::new(Mutex::new(analysts)) })
    }
}

/// The requests that have not had their last message.
#[derive(Default)]
struct Open {
    /// The flag that stops each one that has an id.
    stops: Mutex<HashMap<Id, Arc<AtomicBool>>>,
    bytes: Mutex<usize>,
    has_shrunk: Condvar,
}

impl Open {
    fn wait_until_at_most(&self, most: usize) {
        let bytes = self.has_shrunk.wait_while(lock(&self.bytes), |bytes| *bytes > most);
        drop(bytes.unwrap_or_else(PoisonError::into_inner));
    }

    /// Whether no other open request has this `id`.
    fn claim(&self, id: &Id, stop: &Arc<AtomicBool>) -> bool {
        let mut stops = lock(&self.stops);
        let Entry::Vacant(place) = stops.entry(id.clone()) else { return false };
        place.insert(stop.clone());
        true
    }
}

pub(crate) struct Service {
    searchers: Workers,
    /// For the requests that search nothing, so that they never wait for those that do.
    clerk: Workers,
    /// It takes the place of the analysts' own engines.
    outside: Option<Arc<dyn OutsideEngine>>,
    open: Arc<Open>,
}

impl Service {
    /// Runs up to `jobs` searches at once.
    pub fn start(jobs: usize, analyst: impl Fn() -> anyhow::Result<Analyst>) -> anyhow::Result<Self> {
        Ok(Self {
            searchers: Workers::start(jobs, &analyst)?,
            clerk: Workers::start(1, &analyst)?,
            outside: None,
            open: Arc::default(),
        })
    }

    /// From now on `engine` gets the requests that search.
    pub fn search_with(&mut self, engine: Arc<dyn OutsideEngine>) {
        self.outside = Some(engine);
    }

    /// Every `line` gets exactly one last message. Returns the flag that stops its work.
    pub fn submit(&self, line: &[u8], outlet: Outlet) -> Arc<AtomicBool> {
        let stop = Arc::new(AtomicBool::new(false));
        match Request::parse(line) {
            Err(refusal) => self.send(refusal, outlet),
            Ok(Request { id, task: Task::Cancel(cancel), .. }) => {
                let found = lock(&self.open.stops).get(&cancel.target).map(|stop| stop.store(true, Relaxed));
                self.send(Message::last(id, Ok(Reply::Cancel { found: found.is_some() })), outlet);
            }
            Ok(Request { id: Some(id), .. }) if !self.open.claim(&id, &stop) => {
                let error = Error::Invalid("a request with this id is still running".into());
                self.send(Message::last(Some(id), Err(error)), outlet);
            }
            Ok(request) => self.enqueue(request, Caller { stop: stop.clone(), outlet }),
        }
        stop
    }

    /// The submitting thread never writes, since a client may send all its requests before it reads.
    fn send(&self, message: Message<'static>, outlet: Outlet) {
        self.spawn(&self.clerk, 0, move || outlet(&message));
    }

    fn enqueue(&self, request: Request, mut caller: Caller) {
        let workers = if request.searches() { &self.searchers } else { &self.clerk };
        let analysts = workers.analysts.clone();
        let outside = self.outside.clone();
        let open = self.open.clone();
        self.spawn(workers, request.bytes, move || {
            let last = if caller.should_stop() {
                Message { cancelled: true, ..Message::last(request.id, Err(Error::Stopped)) }
            } else {
                let mut analyst = lock(&analysts).pop().expect("each thread has brought one");
                let last = request.answer(&mut analyst, outside.as_deref(), &mut caller);
                lock(&analysts).push(analyst);
                last
            };
            if let Some(id) = &last.id {
                lock(&open.stops).remove(id);
            }
            caller.send(&last);
        });
    }

    /// Waits for room, and then runs `job` in its turn. Until it ends, it counts as open with its `bytes`.
    fn spawn(&self, workers: &Workers, bytes: usize, job: impl FnOnce() + Send + 'static) {
        self.open.wait_until_at_most(MAX_OPEN_BYTES);
        *lock(&self.open.bytes) += JOB_BYTES + bytes;
        let open = self.open.clone();
        workers.pool.spawn_fifo(move || {
            job();
            *lock(&open.bytes) -= JOB_BYTES + bytes;
            open.has_shrunk.notify_all();
        });
    }

    /// Waits until every request has its answer.
    pub fn finish(&self) {
        self.open.wait_until_at_most(0);
    }
}
