//! Every question about a position, and the one call that answers it.

use serde::{Deserialize, Serialize};

use super::error::guarded;
use super::{
    Analyst, Balance, BalanceRequest, BookReport, BookRequest, Choice, ChoiceRequest, Defences,
    DefencesRequest, Description, Effort, Error, Games, GamesRequest, Hint, JudgeRequest, Lines,
    LinesRequest, MadePuzzle, Observer, OpeningRequest, Preparation, ProofRequest, ProofStep, ProveReport,
    ProveRequest, PuzzleRequest, ReviewOptions, ReviewReport, Ruling, Solution, SolveRequest, Subject,
    Summary, Walk, WalkRequest,
};

/// A question about a position. In JSON its name is the `op`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Question {
    /// What is on the board, and what may be done next?
    Position,
    /// What does the book know?
    Book(BookRequest),
    /// Which of the book's games reached this position?
    Games(GamesRequest),
    /// How does the whole proof go on from here?
    Proof(ProofRequest),
    /// Is there a win against every defence?
    Prove(ProveRequest),
    /// What are the best lines?
    Lines(LinesRequest),
    /// What does the engine do next?
    Move(ChoiceRequest),
    /// What should I do next, and why?
    Hint,
    /// Which moves meet the threat?
    #[serde(alias = "defenses")]
    Defences(DefencesRequest),
    /// Is there a forced win?
    Solve(SolveRequest),
    /// Which moves make the game level?
    Balance(BalanceRequest),
    /// What is the opening worth under its rule?
    Opening(OpeningRequest),
    /// Where was the game lost?
    Review(ReviewOptions),
    /// Make a puzzle on this board.
    Puzzle(PuzzleRequest),
    /// Is my move in this puzzle right?
    Judge(JudgeRequest),
    /// How does the win go on after my defence?
    Walk(WalkRequest),
}

impl Question {
    /// Whether it takes thought. The others have no limits, and are answered at once.
    pub fn searches(&self) -> bool {
        match self {
            Self::Position | Self::Book(_) | Self::Games(_) => false,
            // A file must pass the checker first.
            Self::Proof(request) => request.file.is_some(),
            _ => true,
        }
    }
}

/// What was found for a [`Question`] of the same name.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the answer to the question of its name")]
pub enum Finding {
    /// There is nothing beyond the summary and the book: the game is over, or only the book was asked.
    Nothing {},
    Position(Description),
    Games(Games),
    Proof(ProofStep),
    Prove(ProveReport),
    Lines(Lines),
    Move(Choice),
    Hint(Hint),
    Defences(Defences),
    Solve(Solution),
    Balance(Balance),
    Opening(Preparation),
    Review(ReviewReport),
    Puzzle {
        puzzle: Box<MadePuzzle>,
    },
    Judge(Ruling),
    Walk(Walk),
}

/// The result of a [`Question`]. In JSON its parts are one object.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked about.
    #[serde(flatten)]
    pub summary: Summary,
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
    /// What the book knows, where that bears on the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<BookReport>,
    /// Every result has `lines`, so they are empty where the finding has none.
    #[serde(rename = "lines", skip_serializing_if = "Option::is_none")]
    no_lines: Option<[(); 0]>,
}

impl Answer {
    pub(crate) fn new(subject: &Subject, finding: Finding, book: Option<BookReport>) -> Self {
        let mut summary = subject.summary();
        if let Finding::Review(report) = &finding {
            let more = report.review.cautions.iter().filter(|note| !subject.notes.contains(note));
            summary.notes.extend(more.cloned());
        }
        Self { summary, no_lines: (!matches!(finding, Finding::Lines(_))).then_some([]), finding, book }
    }
}

impl Analyst {
    /// Answers `question` about `subject`. With one thread and no time in `effort`, the answer is the
    /// same on every machine, whatever was asked before.
    ///
    /// # Errors
    /// If a value of the question is out of range, or it has no answer in this position. A panic comes
    /// back as [`Error::Internal`].
    pub fn ask(
        &mut self,
        subject: &Subject,
        question: &Question,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Answer, Error> {
        guarded(|| {
            let finding = match self.find(subject, question, effort, observer) {
                // A game that has ended needs no advice, and its summary says why.
                Err(Error::Over(_)) if gives_advice(question) => Finding::Nothing {},
                found => found?,
            };
            Ok(Answer::new(subject, finding, self.book_report(subject, question)?))
        })
    }

    fn find(
        &mut self,
        subject: &Subject,
        question: &Question,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Finding, Error> {
        let game = &subject.game;
        let limits = if question.searches() { self.prepare_for(effort)? } else { effort.limits()? };
        let proof_limits = effort.proof_limits()?;
        Ok(match question {
            Question::Position => Finding::Position(Description::of(game)),
            Question::Book(_) => {
                let table = self.book()?.table(game).map_err(Error::Book)?;
                let preparation = table.and_then(|table| Preparation::of_table(game, &table, None));
                preparation.map_or(Finding::Nothing {}, Finding::Opening)
            }
            Question::Proof(request) => Finding::Proof(self.proof_step(game, request, observer)?),
            Question::Prove(request) => Finding::Prove(self.prove(game, request, limits, observer)?),
            Question::Games(request) => Finding::Games(self.games(subject, request)?),
            Question::Lines(request) => Finding::Lines(self.lines(game, request, limits, observer)?),
            Question::Move(request) => Finding::Move(self.choose(game, request, limits, observer)?),
            Question::Hint => Finding::Hint(self.hint(game, limits, observer)?),
            Question::Defences(request) => {
                Finding::Defences(self.defences(game, request, proof_limits, observer)?)
            }
            Question::Solve(request) => Finding::Solve(self.solve(game, request, proof_limits, observer)?),
            Question::Balance(request) => Finding::Balance(self.balance(game, request, limits, observer)?),
            Question::Opening(request) => Finding::Opening(self.opening(game, request, limits, observer)?),
            Question::Review(options) => {
                Finding::Review(self.report_review(subject, options, limits, observer)?)
            }
            Question::Puzzle(request) => {
                let mut made = self.puzzles(game.setup(), std::slice::from_ref(request), 1, observer)?;
                Finding::Puzzle { puzzle: Box::new(made.remove(0)) }
            }
            Question::Judge(request) => {
                Finding::Judge(self.judge_attempt(game, request, proof_limits, observer)?)
            }
            Question::Walk(request) => Finding::Walk(self.walk(game, request, proof_limits, observer)?),
        })
    }

    fn book_report(&self, subject: &Subject, question: &Question) -> Result<Option<BookReport>, Error> {
        let game = &subject.game;
        let position = match question {
            Question::Book(BookRequest { filter }) if !filter.is_empty() => {
                filter.ensure_viewpoint().map_err(Error::invalid)?;
                let position = self.book()?.look_up(game, Some(filter)).map_err(Error::Book)?;
                // The engine chooses among all moves, and not only among those of some games.
                return Ok(Some(BookReport { choice: None, ..BookReport::of(game, &position) }));
            }
            Question::Book(_) => self.look_up(game)?,
            Question::Lines(_) | Question::Balance(_) | Question::Opening(_) if game.renju().is_some() => {
                self.look_up(game)?
            }
            _ => None,
        };
        Ok(position.map(|position| BookReport::of(game, &position)))
    }
}

fn gives_advice(question: &Question) -> bool {
    matches!(question, Question::Lines(_) | Question::Defences(_) | Question::Balance(_))
}
