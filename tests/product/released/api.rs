//! Every public item of the release, with its exact type and traits. A break fails to compile.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Neg, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::Duration;

use stoneline::{Limits, Line, MAX_THREADS, Monitor, Report, Score};

macro_rules! implement {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

macro_rules! typed {
    ($($item:expr => $type:ty;)+) => { $(let _: $type = $item;)+ };
}

/// It names only the methods that the release had.
struct Watcher(u32);

impl<M> Monitor<M> for Watcher {
    fn should_stop(&mut self) -> bool {
        self.0 >= 2
    }

    fn progress(&mut self, _report: &Report<M>) {
        self.0 += 1;
    }
}

struct Idle;

impl<M> Monitor<M> for Idle {}

#[test]
fn the_search_types() {
    implement!(Limits, Score => Copy + Debug + Default + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    implement!(Score => Ord + Hash + Display + Neg<Output = Score>);
    implement!(Line<u8>, Report<u8> => Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    typed! {
        Limits::time => fn(Limits, Duration) -> Limits;
        Limits::nodes => fn(Limits, u64) -> Limits;
        Limits::depth => fn(Limits, u32) -> Limits;
        Limits::lines => fn(Limits, usize) -> Limits;
        Score::points => fn(Score) -> i32;
        Score::win_in => fn(Score) -> Option<u32>;
        Score::loss_in => fn(Score) -> Option<u32>;
        Score::win_chance => fn(Score) -> f32;
        Report::best_move => fn(&Report<u8>) -> Option<u8>;
        Report::score => fn(&Report<u8>) -> Option<Score>;
        Report::speed => fn(&Report<u8>) -> u64;
        |report| (report.depth, report.nodes, report.elapsed) => fn(Report<u8>) -> (u32, u64, Duration);
        |report| report.lines => fn(Report<u8>) -> Vec<Line<u8>>;
        |line| (line.score, line.moves) => fn(Line<u8>) -> (Score, Vec<u8>);
    }
    assert!(!Monitor::<u8>::should_stop(&mut Idle));
    assert_eq!(MAX_THREADS, 64_usize);
}

#[test]
#[expect(clippy::type_complexity, reason = "the types are what is tested")]
fn renju() {
    use stoneline::renju::*;

    implement!(Point, Color, Size, Rule, Foul => Copy + Debug + Eq + Hash);
    implement!(Point => Ord);
    implement!(Outcome, Method => Copy + Debug + Eq + Display);
    implement!(Color, Size, Rule => Display + FromStr<Err = Error>);
    implement!(Foul => Display);
    implement!(Color => Not<Output = Color>);
    implement!(Error, Flaw => Clone + Eq + std::error::Error);
    implement!(Position, Proof, Answer, Solver => Clone + Debug);
    implement!(Solver => Copy);
    implement!(Proof, Engine => Default);
    implement!(Point, Color, Size, Rule, Foul, Outcome, Method, Error, Flaw, Position, Proof, Answer, Solver, Engine
        => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static);
    const _: fn(Point) -> usize = |point| {
        const fn sum(point: Point) -> usize {
            point.x() + point.y()
        }
        sum(point)
    };
    typed! {
        Size::new => fn(usize, usize) -> Result<Size, Error>;
        Size::square => fn(usize) -> Result<Size, Error>;
        Size::width => fn(Size) -> usize;
        Size::height => fn(Size) -> usize;
        Size::point => fn(Size, usize, usize) -> Option<Point>;
        |size| size.points().collect() => fn(Size) -> Vec<Point>;
        Size::name => fn(Size, Point) -> String;
        Size::names => fn(Size, &[Point]) -> String;
        Size::parse_point => fn(Size, &str) -> Result<Point, Error>;
        Size::parse_points => fn(Size, &str) -> Result<Vec<Point>, Error>;
        Outcome::winner => fn(Outcome) -> Option<Color>;
        Position::new => fn(Rule, Size) -> Position;
        Position::from_moves => fn(Rule, Size, &[Point]) -> Result<Position, Error>;
        Position::from_stones => fn(Rule, Size, &[Point], &[Point], Color) -> Result<Position, Error>;
        Position::rule => fn(&Position) -> Rule;
        Position::size => fn(&Position) -> Size;
        Position::to_move => fn(&Position) -> Color;
        Position::stones => fn(&Position) -> &[Point];
        Position::stone => fn(&Position, Point) -> Option<Color>;
        Position::play => fn(&mut Position, Point) -> Result<Option<Outcome>, Error>;
        Position::undo => fn(&mut Position) -> Option<Point>;
        Position::foul => fn(&Position, Point) -> Option<Foul>;
        Position::fouls => fn(&Position) -> Vec<(Point, Foul)>;
        Position::legal_moves => fn(&Position) -> Vec<Point>;
        Engine::new => fn() -> Engine;
        Engine::set_threads => fn(&mut Engine, usize);
        Engine::set_table_bytes => fn(&mut Engine, usize);
        Engine::clear => fn(&mut Engine);
        Engine::search => fn(&mut Engine, &Position, Limits) -> Report<Point>;
        Engine::search_with => fn(&mut Engine, &Position, Limits, &mut dyn Monitor<Point>) -> Report<Point>;
        Solver::new => fn(Method) -> Solver;
        Solver::time => fn(Solver, Duration) -> Solver;
        Solver::shortest => fn(Solver, bool) -> Solver;
        Solver::solve => fn(&Solver, &Position) -> Result<Answer, Error>;
        Proof::line => fn(&Proof) -> Vec<Point>;
        Proof::length => fn(&Proof) -> usize;
        Proof::is_shortest => fn(&Proof) -> bool;
        Proof::verify => fn(&Proof, &Position) -> Result<(), Flaw>;
        Outcome::Five => fn(Color) -> Outcome;
        Outcome::Foul => fn(Foul) -> Outcome;
        Outcome::Full => Outcome;
        |width, height| Error::Size { width, height } => fn(usize, usize) -> Error;
        [Error::SizeName, Error::Rule, Error::Name, Error::Occupied] => [fn(String) -> Error; 4];
        Error::OffBoard => fn(String, Size) -> Error;
        Error::Unsolvable => fn(&'static str) -> Error;
        Error::Color => Error;
        // These may not gain a variant.
        |answer| match answer { Answer::Win(proof) => Some(proof), Answer::None | Answer::Unknown => None }
            => fn(Answer) -> Option<Proof>;
        |(Foul::Overline | Foul::DoubleFour | Foul::DoubleThree), (Color::Black | Color::White)| () => fn(Foul, Color);
    }
    let rules = [Rule::Freestyle, Rule::Exact, Rule::Renju, Rule::Caro, Rule::CaroExact];
    assert_eq!(rules.map(|rule| rule as u8), [0, 1, 2, 3, 4]);
    assert_eq!(
        [Color::White as u8, Foul::DoubleThree as u8, Method::Vcf as u8, Method::Vct as u8],
        [1, 2, 0, 1]
    );
    assert_eq!((Size::MIN, Size::MAX, Size::STANDARD.width()), (5_usize, 22_usize, 15));
    let start = Position::new(Rule::Renju, Size::STANDARD);
    assert_eq!(Engine::new().search_with(&start, Limits::default(), &mut Watcher(0)).depth, 2);
}

#[test]
#[expect(clippy::type_complexity, reason = "the types are what is tested")]
fn dosa() {
    use stoneline::dosa::*;

    implement!(Cell, Color, Layout, Move => Copy + Debug + Eq + Hash);
    implement!(Cell => Ord);
    implement!(Cell, Layout, Engine => Default);
    implement!(Color, Layout => Display + FromStr<Err = Error>);
    implement!(Color => Not<Output = Color>);
    implement!(Outcome => Copy + Debug + Eq);
    implement!(Error => Clone + Eq + std::error::Error);
    implement!(Position => Clone + Debug);
    implement!(Cell, Color, Layout, Move, Outcome, Error, Position, Engine
        => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static);
    const _: fn(Cell) -> usize = |cell| {
        const fn sum(cell: Cell) -> usize {
            cell.x() + cell.y()
        }
        sum(cell)
    };
    typed! {
        Cell::new => fn(usize, usize) -> Option<Cell>;
        Position::new => fn(usize, Layout, Color) -> Result<Position, Error>;
        Position::from_stones => fn(&[Cell], &[Cell], Color) -> Result<Position, Error>;
        Position::size => fn(&Position) -> usize;
        Position::to_move => fn(&Position) -> Color;
        Position::stones => fn(&Position, Color) -> &[Cell];
        Position::stone => fn(&Position, Cell) -> Option<(Color, usize)>;
        Position::moves => fn(&Position) -> Vec<Move>;
        Position::set_max_plies => fn(&mut Position, Option<usize>);
        Position::legal_moves => fn(&Position) -> Vec<Move>;
        Position::play => fn(&mut Position, Move) -> Result<Option<Outcome>, Error>;
        Position::undo => fn(&mut Position) -> Option<Move>;
        Position::outcome => fn(&Position) -> Option<Outcome>;
        Position::perft => fn(&Position, u32) -> u64;
        Engine::new => fn() -> Engine;
        Engine::set_threads => fn(&mut Engine, usize);
        Engine::set_table_bytes => fn(&mut Engine, usize);
        Engine::clear => fn(&mut Engine);
        Engine::search => fn(&mut Engine, &Position, Limits) -> Report<Move>;
        Engine::search_with => fn(&mut Engine, &Position, Limits, &mut dyn Monitor<Move>) -> Report<Move>;
        [Outcome::Line(Color::Red), Outcome::Repetition, Outcome::MoveLimit] => [Outcome; 3];
        [Error::Color, Error::Layout, Error::Uneven, Error::Pass] => [Error; 4];
        [Error::OffBoard, Error::Occupied, Error::Vacant] => [fn(Cell) -> Error; 3];
        Error::Size => fn(usize) -> Error;
        Error::Foreign => fn(Cell, Color) -> Error;
        Error::Distance => fn(usize, usize) -> Error;
        Error::Won => fn(Color) -> Error;
        // These may not gain a variant.
        |turn| match turn { Move::Step { from, to } => Some((from, to)), Move::Pass => None }
            => fn(Move) -> Option<(Cell, Cell)>;
        |(Color::Red | Color::White)| () => fn(Color);
    }
    assert_eq!([MIN_SIZE, MAX_SIZE, USUAL_SIZE, Position::DEFAULT_MAX_PLIES], [3_usize, 20, 12, 400]);
    assert_eq!([Color::White as u8, Layout::Mirrored as u8, Layout::Rotated as u8], [1, 0, 1]);
}

#[test]
fn records() {
    use stoneline::record::*;
    use stoneline::renju::{Point, Position, Rule, Size};

    implement!(Record => Clone + Debug);
    implement!(Error => Clone + Eq + std::error::Error);
    implement!(Record, Error => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static);
    typed! {
        read => fn(&[u8]) -> Result<Vec<Record>, Error>;
        Error::line => fn(&Error) -> Option<usize>;
        Record::size => fn(&Record) -> Size;
        Record::rule => fn(&Record) -> Option<Rule>;
        Record::players => fn(&Record) -> [&str; 2];
        Record::moves => fn(&Record) -> Vec<Point>;
        Record::position => fn(&Record, Rule) -> Position;
    }
    assert_eq!(MAX_BYTES, 256_usize << 20);
}
