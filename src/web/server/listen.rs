//! Accepts connections, and closes those that keep the server waiting.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio_io_timeout::TimeoutWriter;

use super::settings::Opened;
use super::site::{Site, TIMEOUT};
use crate::service::Service;

/// A browser keeps the page's work under its address, so that had best not change.
const USUAL_PORT: u16 = 5715;
/// A browser sends the cookies of every other local program too.
const MAX_HEADER_BYTES: usize = 256 << 10;
/// After a connection could not be accepted, as when the process has too many open.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

impl Server {
    pub fn bind(port: Option<u16>, service: Service, file: Option<Opened>) -> anyhow::Result<Self> {
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        listener.set_nonblocking(true)?;
        let site = Arc::new(Site::new(listener.local_addr()?.port(), service, file)?);
        Ok(Self { listener, site })
    }

    /// With the key.
    pub fn address(&self) -> String {
        self.site.address()
    }

    /// Returns only if it cannot start.
    pub fn run(self) -> anyhow::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(crate::engine::STACK_BYTES)
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(converse(stream, self.site.clone()))),
                    Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
                }
            }
        })
    }
}

/// A connection that fails concerns only its own client.
async fn converse(stream: TcpStream, site: Arc<Site>) -> anyhow::Result<()> {
    // A short message must not wait for the next.
    stream.set_nodelay(true)?;
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(TIMEOUT));
    let service = service_fn(|request| async { Ok::<_, Infallible>(site.clone().respond(request).await) });
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(Box::pin(stream)), service)
        .await?;
    Ok(())
}
