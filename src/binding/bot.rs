//! The brain's protocol around moves that its caller chooses. The caller also carries the bytes.

use std::io::{BufReader, PipeWriter, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::anyhow;

use super::played::Played;
use super::waiting::{Interrupted, receive};
use crate::analysis::Effort;
use crate::brain::{Bot, serve_bot};
use crate::engine::{Limits, lock};
use crate::game::Game;
use crate::text::one_line;

/// What a session wants of its caller.
pub enum BotEvent {
    /// These bytes are for the manager.
    Output(Vec<u8>),
    /// A move is due, which [`BotSession::answer`] takes.
    Turn(Box<Played>, Effort),
}

/// One brain, from its start to the end of its input.
pub struct BotSession {
    input: Mutex<Option<PipeWriter>>,
    events: Mutex<Receiver<BotEvent>>,
    answers: Sender<Result<String, String>>,
}

struct Output(Sender<BotEvent>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.send(BotEvent::Output(bytes.to_vec())).map_err(|_| std::io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl BotSession {
    /// `name` is its answer to ABOUT.
    pub fn start(name: String, is_dosa: bool) -> anyhow::Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let (event_sender, events) = channel();
        let (answers, answer_receiver) = channel::<Result<String, String>>();
        let name = one_line(&name).replace('"', "'");
        let output = Output(event_sender.clone());
        let choose = move |game: &Game, limits: Limits| {
            let effort =
                Effort { time: limits.time, nodes: limits.nodes, depth: limits.depth, ..Effort::default() };
            let turn = BotEvent::Turn(Box::new(Played::of(game.clone())), effort);
            event_sender.send(turn).map_err(|_| anyhow!("the bot has ended"))?;
            let name = answer_receiver.recv()?.map_err(anyhow::Error::msg)?;
            match game.parse_moves(&name)?[..] {
                [mv] => Ok(mv),
                _ => Err(anyhow!("the bot must choose one move")),
            }
        };
        serve_bot(Bot { name, choose: Box::new(choose) }, is_dosa, BufReader::new(reader), Box::new(output))?;
        Ok(Self { input: Mutex::new(Some(writer)), events: Mutex::new(events), answers })
    }

    /// Takes the manager's bytes. No bytes are the end of them.
    pub fn feed(&self, bytes: &[u8]) {
        lock(&self.input).take_if(|input| bytes.is_empty() || input.write_all(bytes).is_err());
    }

    /// Nothing once the brain has ended, or if the caller is interrupted.
    pub fn next_event(&self, is_interrupted: Interrupted) -> Option<BotEvent> {
        receive(&lock(&self.events), is_interrupted)
    }

    /// The name of the move that is due, or why there is none.
    pub fn answer(&self, answer: Result<String, String>) {
        // A brain that has ended needs no answer.
        let _ = self.answers.send(answer);
    }
}
