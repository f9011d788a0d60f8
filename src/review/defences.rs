//! Sorts every reply to a threat into those that hold and those that lose.

use std::time::{Duration, Instant};

use crate::renju::{Answer, Error, Method, Outcome, Point, Position, Solver};

/// The first round's time for each reply. Each round gives four times as much to those still open.
const FIRST_SLICE: Duration = Duration::from_millis(4);

/// What the opponent has after each reply: a win means that the reply loses.
pub(crate) struct Defences {
    /// After a pass.
    pub threat: Answer,
    pub replies: Vec<(Point, Answer)>,
}

pub(crate) fn find(position: &Position, method: Method, time: Duration) -> Result<Defences, Error> {
    let start = Instant::now();
    let solve = |position: &Position, slice: Duration| {
        let time = slice.min(time.saturating_sub(start.elapsed()));
        match Solver::new(Method::Vcf).time(time / 2).solve(position)? {
            win @ Answer::Win(_) => Ok(win),
            _ => Solver::new(method).time(time).solve(position),
        }
    };
    let mut passed = position.clone();
    passed.set_to_move(!position.to_move());
    let threat = solve(&passed, time / 8)?;
    let mut replies: Vec<(Point, Answer)> =
        position.legal_moves().into_iter().map(|point| (point, Answer::Unknown)).collect();
    let is_open = |reply: &(Point, Answer)| matches!(reply.1, Answer::Unknown);
    let mut slice = FIRST_SLICE.min(time / 1000);
    while start.elapsed() < time && replies.iter().any(is_open) {
        for (point, answer) in
            replies.iter_mut().filter(|reply| is_open(reply)).take_while(|_| start.elapsed() < time)
        {
            let mut after = position.clone();
            *answer = match after.play(*point)? {
                Some(Outcome::Five(_)) => Answer::None,
                _ => solve(&after, slice)?,
            };
        }
        slice = slice.saturating_mul(4);
    }
    Ok(Defences { threat, replies })
}
