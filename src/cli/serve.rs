//! `stoneline serve` and `stoneline board`

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{ArgAction, Args};

use super::games::Assumptions;
use super::matches::lone_entrant;
use super::options::{BookOption, NetOption, bytes, count, duration};
use super::output::{Usage, exit_code, json_line, say, stream, warn};
use super::watch::on_ctrl_c;
use crate::api::{MAX_REQUEST_BYTES, Message};
use crate::arena::outside::OutsideBrain;
use crate::proof::Proof;
use crate::record::{Encoding, ReadOptions, Reader};
use crate::service::{Outlet, Service};
use crate::store::{self, match_files};
use crate::text::without_bom;
use crate::web::server::{Opened, Server, redirect_file};

/// The other limits of an outside brain come with each request.
const ENGINE_KEYS: [&str; 5] = ["dir", "info", "memory", "settle", "line-end"];

#[derive(Args)]
struct Engines {
    #[command(flatten)]
    book: BookOption,
    /// Check this proof of `stoneline prove`, and play its winner's moves
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// The size of each search's hash table [default: 64MB, and for proofs up to 800MB]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    hash: Option<u64>,
    #[command(flatten)]
    net: NetOption,
}

impl Engines {
    fn start(&self, jobs: Option<usize>) -> anyhow::Result<Service> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let checked = |path: &Path| {
            let proof = store::read_proof(path)?;
            // A lemma that the claim does not need has not been checked, and must not be played.
            let (_, verified) = super::verify::check(&proof, cores)?;
            Proof::read(proof.compact(verified)).map(Arc::new)
        };
        let proof = self.proof.as_deref().map(checked).transpose()?;
        Service::start(jobs.unwrap_or(cores.max(2)), || {
            let mut analyst = self.book.given_to(self.net.analyst(self.hash)?)?;
            proof.iter().for_each(|proof| analyst.set_proof(proof.clone()));
            Ok(analyst)
        })
    }
}

/// Answer JSON requests on stdin, a line each; protocol/analysis.md has them
#[derive(Args)]
pub(super) struct Serve {
    /// How many searches run at once [default: the cores, and at least 2]
    #[arg(long, value_parser = count::<usize>(256))]
    jobs: Option<usize>,
    /// Let this brain answer `move` and `lines`: its command, then its own dir=DIR, info=KEY=VALUE,
    /// memory=BYTES, settle=TIME or line-end=crlf
    #[arg(long, value_names = ["CMD", "KEY=VALUE"], num_args = 1.., action = ArgAction::Set)]
    #[arg(conflicts_with_all = ["jobs", "hash", "net"])]
    engine: Vec<String>,
    /// How late that brain's move may be
    #[arg(long, value_name = "TIME", default_value = "200ms", value_parser = duration, requires = "engine")]
    tolerance: Duration,
    #[command(flatten)]
    engines: Engines,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        if self.engine.is_empty() {
            return answer_input(&self.engines.start(self.jobs)?, || {});
        }
        let entrant = |is_dosa: bool| lone_entrant(&self.engine, &ENGINE_KEYS, is_dosa);
        let mut service = self.engines.start(Some(1))?;
        let brain = Arc::new(OutsideBrain::start(entrant(false)?, entrant(true)?, self.tolerance)?);
        service.search_with(brain.clone());

        // The brain has a process group of its own, so no signal for this program reaches it.
        let handle = brain.clone();
        on_ctrl_c(move || {
            handle.kill();
            std::process::exit(1);
        })?;
        let handle = brain.clone();
        let outcome = answer_input(&service, move || handle.kill());
        brain.close();
        outcome
    }
}

/// Answers all of stdin. If stdout fails, the program ends after `before_exit`.
fn answer_input(service: &Service, before_exit: impl Fn() + Send + Sync + 'static) -> anyhow::Result<()> {
    let outlet: Outlet = Arc::new(move |message: &Message| {
        // With nobody to answer, the searches have no purpose.
        if let Err(error) = json_line(message).and_then(|line| stream(&line)) {
            before_exit();
            std::process::exit((exit_code(Err(error)) != std::process::ExitCode::SUCCESS).into());
        }
    });
    let mut input = std::io::stdin().lock();
    let mut line = Vec::new();
    while input.by_ref().take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() > MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        if !without_bom(&line).trim_ascii().is_empty() {
            service.submit(&line, outlet.clone());
        }
        line.clear();
    }
    service.finish();
    Ok(())
}

/// Play, analyse and review both games on a board in the browser
#[derive(Args)]
pub(super) struct Board {
    /// A record or a match's folder to open
    file: Option<PathBuf>,
    /// The port on this machine; 0 is any free one [default: 5715, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address
    #[arg(long, alias = "no-browser")]
    no_open: bool,
    #[command(flatten)]
    engines: Engines,
    #[command(flatten, next_help_heading = "How FILE is read")]
    assumptions: Assumptions,
    /// The file's text encoding, such as gbk, big5 or windows-1251 [default: as declared, else guessed]
    #[arg(long)]
    encoding: Option<Encoding>,
}

impl Board {
    /// A file that cannot be read is refused here, where its user can see why.
    fn opened(&self) -> anyhow::Result<Option<Opened>> {
        let options = self.assumptions.read_options(self.encoding);
        let Some(named) = &self.file else {
            ensure!(
                matches!(
                    options,
                    ReadOptions { size: None, rule: None, opening_rule: None, encoding: None, .. }
                ),
                Usage(
                    "--rule, --size, --opening-rule and --encoding say how a file is read; name one".into()
                )
            );
            return Ok(None);
        };
        let path = if named.is_dir() { named.join(match_files::JOURNAL) } else { named.clone() };
        let bytes = store::load(&path)?;
        let check = || {
            let reader = Reader::new(bytes.clone(), &options)?;
            let mut games = reader.games();
            let first = games.next().context("it holds no game")?;
            anyhow::Ok(first.or_else(|fault| games.flatten().next().ok_or(fault)).map(drop)?)
        };
        check().with_context(|| path.display().to_string())?;
        let name = named.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Some(Opened::new(name, &bytes, &options)))
    }

    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.opened()?;
        let server = Server::bind(self.port, self.engines.start(None)?, opened)?;
        let address = server.address();
        say!("The board is at {address}\nCtrl-C ends it.")?;
        if !self.no_open && open_browser(&address).is_err() {
            warn("no browser could be started; open that address in one");
        }
        server.run()
    }
}

/// Every user of the machine can see a program's arguments, so the address goes through a file.
fn open_browser(address: &str) -> anyhow::Result<()> {
    let file = redirect_file(address)?;
    let path = file.to_path_buf();
    // Only a signal ends the server, and that would run no destructor.
    let mut file = Some(file);
    on_ctrl_c(move || {
        drop(file.take());
        std::process::exit(0);
    })?;
    Ok(open::that_detached(path)?)
}
