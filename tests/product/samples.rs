//! `stoneline samples`, read as docs/training.md describes it.

use crate::support::*;

const TABLE: usize = 5 * 364 * 364;
const RECORD: usize = 2 * 15 + 2 * 226;

struct Record {
    numbers: Vec<i16>,
    cells: Vec<u8>,
    lags: Vec<u8>,
}

/// The table of shapes, and the records of 15×15.
fn samples(desk: &Desk, arguments: &str) -> (Vec<u8>, Vec<Record>) {
    let output = desk.command(&format!("samples {arguments}")).output().unwrap();
    assert!(output.status.success());
    let (table, records) = output.stdout.strip_prefix(b"stoneline-samples 1\n").unwrap().split_at(TABLE);
    assert_eq!(records.len() % RECORD, 0);
    let record = |bytes: &[u8]| Record {
        numbers: bytes[..30].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect(),
        cells: bytes[30..][..225].to_vec(),
        lags: bytes[30 + 226..][..225].to_vec(),
    };
    (table.to_vec(), records.chunks(RECORD).map(record).collect())
}

fn assert_consistent(Record { numbers, cells, lags }: &Record) {
    let [black, white] = [1, 2].map(|code| cells.iter().filter(|&cell| cell & 3 == code).count() as i16);
    assert_eq!((numbers[0], numbers[1], numbers[4]), (2, black - white, 200 - black - white));
    assert_eq!(cells[numbers[5] as usize], 2 - numbers[1] as u8);
    assert!((-1..=10_000).contains(&numbers[10]));
    let is_reply = |point: usize| cells[point] & 7 == 7;
    assert!((0..225).any(|point| is_reply(point) && lags[point] == 0));
    assert!((0..225).all(|point| is_reply(point) || lags[point] == 255));
}

#[test]
fn records_show_the_games_and_the_walks_from_them() {
    let desk = Desk::new();
    desk.run("selfplay --rule renju --nodes 100 --games 12 --out games").text();
    let (table, searched) = samples(&desk, "games --hindsight 0");
    // Two black stones on each side make a five for black, and leave white nothing.
    let two_black = 3 + 1;
    assert_eq!(table[(2 * 364 + two_black) * 364 + two_black], 13);
    assert!(searched.len() > 100);
    for record @ Record { numbers, cells, .. } in &searched {
        assert_consistent(record);
        assert_eq!(cells[numbers[7] as usize] & 3, 3);
        let chance = 10_000.0 / (1.0 + (-f64::from(numbers[9]) / 200.0).exp());
        assert!(numbers[10] == -1 || (f64::from(numbers[10]) - chance).abs() <= 1.0);
    }

    let walked = |seed: u32| samples(&desk, &format!("games --walks 10 --seed {seed}")).1;
    let boards = |records: &[Record]| records.iter().map(|record| record.cells.clone()).collect::<Vec<_>>();
    let first = walked(1);
    first.iter().for_each(assert_consistent);
    assert!(first.len() > 200 && first.iter().all(|record| record.numbers[7] == -1));
    assert!(boards(&first) == boards(&walked(1)) && boards(&first) != boards(&walked(2)));

    desk.run("selfplay --branch games --nodes 100 --games 12 --out side").text();
    let astray = |records: &[Record]| records.iter().filter(|record| record.numbers[14] == 1).count();
    let side_lines = samples(&desk, "side").1;
    assert!(!side_lines.is_empty() && 10 * astray(&searched) < searched.len());
    assert_eq!([astray(&side_lines), astray(&first)], [side_lines.len(), first.len()]);
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::new();
    desk.write("notes", "h8 h9");
    desk.run("samples notes --walks 0").fails(2, "--walks");
    desk.run("samples notes").fails(1, "not Stoneline self-play data");
    desk.run("samples missing").fails(1, "cannot read missing");
    desk.run("selfplay --games 2 --nodes 20 --out games").text();
    let output = desk.command("samples games --size 19").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), &["no game on 19x19"]);
}
