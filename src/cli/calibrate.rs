//! `stoneline calibrate`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::columns::columns;
use super::options::NetOption;
use super::output::say;
use crate::store::{Kind, Output};
use crate::train::calibrator::{Band, Evidence, calibrated};

/// Compare a network's win chances with the results of its games, and correct them
#[derive(Args)]
pub(super) struct Calibrate {
    /// Files from `stoneline selfplay --no-blunders`, played with the same network
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// Fit the calibration to the games first, and write the network with it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    net: NetOption,
    /// Print each rule's table as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Calibrate {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = self.data.iter().map(PathBuf::as_path).chain(self.net.path());
        let output = self.out.as_deref().map(|path| Output::new(path, Kind::Network, inputs)).transpose()?;
        let mut network = self.net.network()?;
        let rules = Evidence::read(&self.data, &network)?;
        if let Some(output) = output {
            network = calibrated(&network, &rules)?;
            output.write(&network.to_bytes())?;
        }
        for evidence in &rules {
            let constants = network.weights().calibration[evidence.rule as usize];
            let (rule, games, bands) =
                (evidence.rule.to_string(), evidence.games(), evidence.bands(&constants));
            let constants: [i16; 8] = bytemuck::cast(constants);
            if self.json {
                say!("{}", json!({ "rule": rule, "games": games, "constants": constants, "bands": bands }))?;
            } else {
                say!("{rule}; games: {games}; constants: {constants:?}")?;
                let heading = ["Chance", "Positions", "Stated", "Scored"].map(String::from).into();
                let rows: Vec<_> = std::iter::once(heading).chain(bands.iter().map(row)).collect();
                columns(&rows).iter().try_for_each(|line| say!("  {line}"))?;
            }
        }
        Ok(())
    }
}

fn row(band: &Band) -> Vec<String> {
    let [from, to, stated, scored, margin] =
        [band.from, band.to, band.stated, band.scored, band.margin].map(|share| 100.0 * share);
    vec![
        format!("{from:.0}% to {to:.0}%"),
        band.positions.to_string(),
        format!("{stated:.1}%"),
        format!("{scored:.1}% ± {margin:.1}"),
    ]
}
