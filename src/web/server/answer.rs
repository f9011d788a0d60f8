//! A request's messages as the body of a response, one line of JSON each.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};

use hyper::body::{Body, Bytes, Frame};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::api::Message;
use crate::service::Service;

struct Line {
    json: Bytes,
    is_last: bool,
}

/// It is dropped when its client goes away, and that stops the work.
pub(super) struct Answer {
    lines: UnboundedReceiver<Line>,
    stop: Arc<AtomicBool>,
    has_ended: bool,
}

impl Answer {
    /// Blocks while the request is parsed, and until the service has room for it.
    pub fn submit(service: &Service, request: &[u8]) -> Self {
        let (sender, lines) = unbounded_channel();
        let outlet = move |message: &Message| {
            let mut json = serde_json::to_vec(message).expect("its keys are strings");
            json.push(b'\n');
            // It fails only if the client has gone.
            let _ = sender.send(Line { json: json.into(), is_last: message.is_last() });
        };
        Self { lines, stop: service.submit(request, Arc::new(outlet)), has_ended: false }
    }
}

impl Body for Answer {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if self.has_ended {
            return Poll::Ready(None);
        }
        let Some(line) = ready!(self.lines.poll_recv(context)) else { return Poll::Ready(None) };
        self.has_ended = line.is_last;
        Poll::Ready(Some(Ok(Frame::data(line.json))))
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}
