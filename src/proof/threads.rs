//! The threads that check lemmas. A build without rayon, such as the page's, has only the calling one.

pub(super) struct Threads {
    #[cfg(feature = "book")]
    pool: Option<rayon::ThreadPool>,
}

impl Threads {
    #[cfg(feature = "book")]
    pub fn start(count: usize) -> anyhow::Result<Self> {
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(crate::engine::STACK_BYTES);
        Ok(Self { pool: if count > 1 { Some(builder.build()?) } else { None } })
    }

    #[cfg(not(feature = "book"))]
    pub fn start(_count: usize) -> anyhow::Result<Self> {
        Ok(Self {})
    }

    /// How many lemmas to check at once: enough to keep several threads busy, and for one few, so that it can stop soon.
    pub fn batch(&self) -> usize {
        #[cfg(feature = "book")]
        if let Some(pool) = &self.pool {
            return 512 * pool.current_num_threads();
        }
        16
    }

    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
        #[cfg(feature = "book")]
        if let Some(pool) = &self.pool {
            use rayon::prelude::*;
            return pool.install(|| items.par_iter().map(work).collect());
        }
        items.iter().map(work).collect()
    }
}
