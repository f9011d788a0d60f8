//! A quick, seeded run of the targets in `fuzz/`.

use rand::Rng;
use rand::seq::IndexedRandom;
use stoneline::harness;

use crate::support::*;

/// Returns how many of the mutants `target` accepted.
fn mutate(samples: &[&[u8]], rounds: u64, target: fn(&[u8]) -> bool) -> usize {
    let accepts = |&seed: &u64| {
        let random = &mut random(seed);
        let mut bytes = samples.choose(random).unwrap().to_vec();
        for _ in 0..random.random_range(1..4) {
            let (from, donor) = (random.random_range(0..=bytes.len()), samples.choose(random).unwrap());
            let (to, cut) =
                ((from + random.random_range(0..4)).min(bytes.len()), random.random_range(0..donor.len()));
            let patches = [
                &[random.random()][..],
                b"",
                b"99999999999999999999",
                b"-1",
                &donor[cut..donor.len().min(cut + 12)],
            ];
            bytes.splice(from..to, patches.choose(random).unwrap().to_vec());
        }
        target(&bytes)
    };
    (0..rounds).filter(accepts).count()
}

#[test]
fn mutated_records_are_read_or_refused() {
    let more: [&[u8]; 4] = [
        b"(;5A[aa]AB[bb:cc];B[hh];SWAP[yes]LB[aa:x](;AE[hh]PL[B])(;W[]))",
        b"a\nb\n1,1,0\n2,2,5\n-1\n",
        b"# dosa rotated 5x5 A - B\na5-a4 a1-b1",
        include_bytes!("stored/v1/saved-renju.json"),
    ];
    let samples = [&crate::records::SAMPLES[..], &crate::formats::OTHER_FORMS, &more].concat();
    assert!((3000..57_000).contains(&mutate(&samples, 60_000, harness::fuzz_records)));
}

#[test]
fn mutated_lists_are_read_or_refused() {
    let samples: [&[u8]; 4] = [
        b"0,0, 1,-1\n-7,7\n",
        b"id\tkind\tblack\twhite\n1\tvcf\th8 i9\ta1\n",
        b"a5-a4 a1a2\nb1-c2",
        b"MESSAGE depth 3 score +M5",
    ];
    assert!((500..4900).contains(&mutate(&samples, 5000, harness::fuzz_lists)));
}

#[test]
fn mutated_commands_get_only_protocol_lines() {
    let commands = |name: &str| -> Vec<u8> {
        let text = std::fs::read_to_string(format!("protocol/transcripts/{name}.txt")).unwrap();
        text.lines()
            .filter_map(|line| line.strip_prefix("> "))
            .flat_map(|line| format!("{line}\n").into_bytes())
            .collect()
    };
    let scripts = ["renju-game", "renju-rules", "renju-yixin", "dosa-game", "dosa-errors"].map(commands);
    assert!(mutate(&scripts.each_ref().map(Vec::as_slice), 600, harness::fuzz_protocol) > 300);
}
