use rand::Rng;
use stoneline::renju::Foul::{DoubleFour, DoubleThree, Overline};
use stoneline::renju::{Color, Outcome, Position, Rule, Size};

use crate::plain;
use crate::support::*;

macro_rules! black_plays_h8 {
    ($($name:ident: $black:literal, $white:literal => $foul:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(diagram($black, $white, Color::Black).foul(points("h8")[0]), $foul);
        }
    )*};
}

black_plays_h8! {
    two_threes_are_a_foul: "f8 g8 h6 h7", "" => Some(DoubleThree);
    two_fours_are_a_foul: "e8 f8 g8 h5 h6 h7", "d8 h4" => Some(DoubleFour);
    two_fours_on_one_line_are_a_foul: "e8 g8 i8 k8", "" => Some(DoubleFour);
    six_are_a_foul: "e8 f8 g8 i8 j8", "" => Some(Overline);
    a_four_does_not_excuse_an_overline: "e8 f8 g8 i8 j8 h5 h6 h7", "h4" => Some(Overline);
    a_five_excuses_an_overline: "e8 f8 g8 i8 j8 h4 h5 h6 h7", "" => None;
    a_double_four_is_no_block_of_a_four: "e8 f8 g8 h5 h6 h7 m13", "d8 h4 i9 j10 k11 l12" => Some(DoubleFour);
    an_overline_is_no_block_of_a_four: "e8 f8 g8 i8 j8 h13", "h9 h10 h11 h12" => Some(Overline);
    a_safe_three_does_not_count: "f8 g8 h6 h7", "e8" => None;
    a_four_that_ends_as_an_overline_does_not_count: "e8 f8 g8 j8 h5 h6 h7", "d8 h4" => None;
    a_three_that_grows_into_an_overline_does_not_count: "c8 f8 g8 k8 h6 h7", "" => None;
    a_three_that_needs_a_double_four_does_not_count: "g8 i8 h6 h7 f9 f10 f11 j9 j10 j11", "" => None;
    a_three_that_needs_a_double_three_does_not_count: "g8 i8 h6 h7 f9 f10 e7 d6 j9 j10 k7 l6", "" => None;
    a_three_that_extends_only_into_a_five_does_not_count: "f8 i8 h9 h10 g4 g5 g6 g7", "g3" => None;
}

#[test]
fn the_rule_decides_what_six_in_a_row_are() {
    let six = |rule, moves| game(rule, moves).play(points("f8")[0]).unwrap();
    let (black, white) = ("c8 a1 d8 o1 e8 a15 g8 o15 h8 f1", "m13 c8 a1 d8 o1 e8 a15 g8 o15 h8 f1");
    let outcomes = [Some(Outcome::Five(Color::Black)), None, Some(Outcome::Foul(Overline))];
    assert_eq!([Rule::Freestyle, Rule::Exact, Rule::Renju].map(|rule| six(rule, black)), outcomes);
    assert_eq!(
        [Rule::Exact, Rule::Renju].map(|rule| six(rule, white)),
        [None, Some(Outcome::Five(Color::White))]
    );
}

/// Returns how many fouls of each kind were met.
fn compare_dense_positions(count: u64) -> [u64; 3] {
    let mut fouls = [0; 3];
    for seed in 0..count {
        let random = &mut random(seed);
        let size = if seed % 2 == 0 {
            Size::STANDARD
        } else {
            Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap()
        };
        let [left, top] =
            [size.width(), size.height()].map(|side| random.random_range(0..=side.saturating_sub(9)));
        let (black_share, white_share) = (random.random_range(15..45), random.random_range(0..20));
        let (mut black, mut white) = (Vec::new(), Vec::new());
        for point in size
            .points()
            .filter(|point| (left..left + 11).contains(&point.x()) && (top..top + 11).contains(&point.y()))
        {
            match random.random_range(0..100) {
                roll if roll < black_share => black.push(point),
                roll if roll < black_share + white_share => white.push(point),
                _ => {}
            }
        }
        let position = Position::from_stones(Rule::Renju, size, &black, &white, Color::Black).unwrap();
        let mut plain = plain::Renju::new(&position);
        for point in size.points() {
            let foul = position.foul(point);
            assert_eq!(foul, plain.foul((point.x() as i32, point.y() as i32)), "seed {seed}, {point:?}");
            foul.inspect(|&foul| fouls[foul as usize] += 1);
        }
        // The lists take a whole row at once, and judge only its suspects.
        let judged: Vec<_> = size.points().filter_map(|point| Some((point, position.foul(point)?))).collect();
        assert_eq!(position.fouls(), judged, "seed {seed}");
        let is_legal = |&point: &_| position.stone(point).is_none() && position.foul(point).is_none();
        assert_eq!(position.legal_moves(), Vec::from_iter(size.points().filter(is_legal)), "seed {seed}");
    }
    fouls
}

#[test]
fn fouls_equal_a_plain_recursive_check() {
    assert!(compare_dense_positions(5000).iter().all(|&count| count > 1000));
}

#[test]
#[ignore = "takes minutes"]
fn fouls_equal_a_plain_recursive_check_a_million_times() {
    let fouls = compare_dense_positions(1_000_000);
    println!("overlines, double fours, double threes: {fouls:?}");
    assert!(fouls.iter().all(|&count| count > 200_000));
}

#[test]
fn fouls_equal_the_published_positions() {
    let Some(path) = test_data("renju/forbidden.tsv") else { return };
    for row in table(&path) {
        let found: Vec<_> = diagram(&row["black"], &row["white"], Color::Black)
            .fouls()
            .into_iter()
            .map(|foul| foul.0)
            .collect();
        let mut expected = points(&row["forbidden"]);
        expected.sort();
        assert_eq!(found, expected, "{}", row["id"]);
    }
}

#[test]
fn tournament_games_replay_to_their_endings() {
    let Some(folder) = test_data("renju/games/psq") else { return };
    for row in table(&folder.join("index.tsv")) {
        let record =
            stoneline::record::read(&std::fs::read(folder.join(&row["file"])).unwrap()).unwrap().remove(0);
        let mut position =
            Position::new(row["rule"].parse().unwrap(), record.setup.rule_and_size().unwrap().1);
        let mut outcomes: Vec<_> = crate::formats::main_points(&record)
            .into_iter()
            .map(|point| position.play(point).unwrap())
            .collect();
        // A move on an occupied point is no move, and the manager leaves a foul out.
        assert_eq!(
            outcomes.len() + usize::from(row["last_move"] == "illegal"),
            row["moves"].parse::<usize>().unwrap(),
            "{row:?}"
        );
        let winner = outcomes.pop().unwrap().and_then(Outcome::winner).map(|color| color.to_string());
        assert_eq!(winner.as_deref(), row["last_move"].split_once('-').map(|(color, _)| color), "{row:?}");
        let recorded = record
            .result
            .as_ref()
            .map(|result| result.winner().map_or("draw", |side| record.setup.side_name(side)));
        assert!(recorded.is_none_or(|recorded| recorded == row["recorded_winner"]), "{row:?}");
        assert!(
            record.rule_assumed || Ok(record.setup.rule_and_size().unwrap().0) == row["rule"].parse(),
            "{row:?}"
        );
        assert!(
            winner.is_none_or(|winner| winner == row["recorded_winner"])
                && outcomes.iter().all(Option::is_none),
            "{row:?}"
        );
    }
}
