//! The words in the first line of a file of games, which tell how they were played.

use std::path::Path;

use anyhow::ensure;

use super::selfplay::Settings;
use crate::renju::eval::Network;

const NO_BLUNDERS: &str = "no-blunders";
const NETWORK: &str = "net=";
const REVISIT: &str = "revisit=";

/// The words for games that `network` plays under `settings`.
pub(crate) fn words(settings: &Settings, network: &Network) -> String {
    let Settings { seed, nodes, board, stones, blunders, misjudged, stems } = settings;
    let board = board.map_or("mixed".into(), |(rule, size)| format!("{rule}-{size}"));
    let words = [
        Some(format!("seed={seed} nodes={nodes} board={board}")),
        Some(if *blunders { network_word(network) } else { player_word(network) }),
        stones.map(|stones| format!("stones={stones}")),
        (!blunders).then(|| NO_BLUNDERS.into()),
        (!misjudged.is_empty()).then(|| format!("{REVISIT}{:016x}", fxhash::hash64(misjudged))),
        stems.as_ref().map(|stems| format!("branch={:016x}", fxhash::hash64(stems))),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Whether a file with this `stored` word may go on with another release's built-in network. Games for
/// a calibration may not, since they speak of one network.
pub(crate) fn outlasts_upgrades(settings: &Settings, stored: &str) -> bool {
    settings.blunders && stored.starts_with(NETWORK)
}

/// Whether this word changes with the network, whose own word comes before it.
pub(crate) fn follows_network(word: &str) -> bool {
    word.starts_with(REVISIT)
}

/// Refuses the file at `path` unless its `words` tell that its results can calibrate the network
/// whose [`player_word`] is `player`.
pub(super) fn check_for_calibration(path: &Path, words: &str, player: &str) -> anyhow::Result<()> {
    let (name, has) = (path.display(), |word: &str| words.split(' ').any(|stored| stored == word));
    ensure!(has(NO_BLUNDERS), "{name} was not played with `stoneline selfplay --no-blunders`");
    ensure!(has(player), "{name} was played with another network; give that one to --net");
    Ok(())
}

fn network_word(network: &Network) -> String {
    format!("{NETWORK}{:08x}", network.checksum())
}

/// The same for networks that differ only in their calibration, since those play the same games.
pub(super) fn player_word(network: &Network) -> String {
    let mut weights = network.copy_of_weights();
    weights.calibration = Default::default();
    network_word(&Network::new(weights))
}
