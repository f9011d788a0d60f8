//! The brain's own command line, which is small since managers pass no arguments.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::JoinHandle;

use anyhow::{Context, bail, ensure};
use lexopt::{Arg, ValueExt};

use super::book::BrainBook;
use super::bot::Bot;
use super::connection::Connection;
use super::core::Brain;
use super::dosa::DosaState;
use super::inbox::Inbox;
use super::renju::RenjuState;
use super::session;
use super::state::GameState;
use crate::dosa::baseline::Baseline;
use crate::engine::Level;
use crate::game::{Player, Strength};
use crate::protocol::info::MessageForm;
use crate::renju::Rule;
use crate::renju::eval::Network;
use crate::store;

const HELP: &str = "\
A renju, gomoku and DOSA brain. It speaks the Piskvork protocol on stdin and stdout.

Usage: pbrain-stoneline [OPTIONS]

Options:
      --game <GAME>    renju or dosa [default: dosa if the file name contains it, else renju]
      --rule <RULE>    The rule until INFO rule says otherwise: freestyle, exact, renju, caro or
                       caro-exact [default: freestyle]
      --level <LEVEL>  From 1 to 10 [default: 10]
      --player <NAME>  engine, or a baseline: random, and in DOSA racer, blocker, guard, wall
                       or wall-K
      --seed <NUMBER>  Decides the random choices of levels, baselines and openings [default: 0]
      --net <FILE>     A network to use in place of the built-in one
      --book <FILE>    Play from this book where it knows the best move [default: the brain's
                       own name with the ending .book, if that file lies beside it]
      --proof <FILE>   Play the winner's moves of this proof of `stoneline prove`
      --messages <FORM>
                       plain, or pygomo for the search lines that pygomo-lib parses [default: plain]
  -h, --help           Print help
  -V, --version        Print version

Try it: printf 'START 15\\nINFO rule 4\\nBEGIN\\nEND\\n' | pbrain-stoneline";

struct Options {
    dosa: bool,
    rule: Rule,
    strength: Strength,
    seed: u64,
    net: Option<PathBuf>,
    book: Option<PathBuf>,
    proof: Option<PathBuf>,
    /// Where a book lies that needs no argument.
    own_book: Option<PathBuf>,
    form: MessageForm,
    bot: Option<Bot>,
}

impl Options {
    fn new(dosa: bool, rule: Rule, strength: Strength) -> Self {
        Self {
            dosa,
            rule,
            strength,
            seed: 0,
            net: None,
            book: None,
            proof: None,
            own_book: None,
            form: MessageForm::Plain,
            bot: None,
        }
    }
}

/// The book that is named after `program` and lies beside it, since Piskvork passes no arguments.
fn own_book(program: &Path) -> Option<PathBuf> {
    let is_exe = program.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"));
    let mut name = if is_exe { program.file_stem() } else { program.file_name() }?.to_owned();
    name.push(".book");
    // A bare name was found on the search path.
    let is_bare = program.parent() == Some(Path::new(""));
    let program = if is_bare { std::env::current_exe() } else { std::path::absolute(program) };
    Some(program.ok()?.with_file_name(name))
}

/// The options, or text to print in place of playing.
fn parse(mut parser: lexopt::Parser) -> anyhow::Result<Result<Options, String>> {
    let name = parser
        .bin_name()
        .and_then(|path| Path::new(path).file_name()?.to_str())
        .unwrap_or_default()
        .to_lowercase();
    let mut options = Options::new(name.contains("dosa"), Rule::Freestyle, Strength::Level(Level::FULL));
    options.own_book = parser.bin_name().and_then(|program| own_book(Path::new(program)));
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("game") => match parser.value()?.string()?.to_lowercase().as_str() {
                game @ ("renju" | "gomoku" | "dosa") => options.dosa = game == "dosa",
                other => bail!("unknown game {other:?}: use renju or dosa"),
            },
            Arg::Long("rule") => options.rule = parser.value()?.string()?.parse()?,
            Arg::Long("level") => {
                let level = parser.value()?.parse().ok().and_then(Level::new);
                options.strength = Strength::Level(level.context("--level must be from 1 to 10")?);
            }
            Arg::Long("player") => {
                let name = parser.value()?.string()?.to_lowercase();
                match Baseline::named(&name) {
                    Some(baseline) => options.strength = Strength::Baseline(baseline),
                    None => ensure!(
                        name == "engine",
                        "unknown player {name:?}: use engine, random, racer, blocker, guard, wall, or wall-1 to wall-20"
                    ),
                }
            }
            Arg::Long("seed") => {
                options.seed = parser.value()?.parse().ok().context("--seed must be a whole number from 0")?
            }
            // Yixin-Board 3 passes this on Windows. The output is always UTF-8.
            Arg::Long("force-utf8") => {}
            Arg::Long("net") => options.net = Some(parser.value()?.into()),
            Arg::Long("book") => options.book = Some(parser.value()?.into()),
            Arg::Long("proof") => options.proof = Some(parser.value()?.into()),
            Arg::Long("messages") => options.form = parser.value()?.string()?.parse()?,
            Arg::Short('h') | Arg::Long("help") => return Ok(Err(HELP.into())),
            Arg::Short('V') | Arg::Long("version") => {
                return Ok(Err(format!("pbrain-stoneline {}", env!("CARGO_PKG_VERSION"))));
            }
            _ => bail!("{}; see --help", argument.unexpected()),
        }
    }
    crate::engine::Isa::chosen().map_err(anyhow::Error::msg)?;
    let races =
        matches!(options.strength, Strength::Baseline(Baseline::Racer { .. } | Baseline::Wall { .. }));
    ensure!(options.dosa || !races, "this player knows only DOSA: add --game dosa");
    Ok(Ok(options))
}

fn serve(
    options: Options,
    input: impl BufRead + Send + 'static,
    output: Box<dyn Write + Send>,
) -> anyhow::Result<()> {
    start(options, input, output)?.join().ok().context("the brain failed")
}

fn start(
    options: Options,
    input: impl BufRead + Send + 'static,
    output: Box<dyn Write + Send>,
) -> anyhow::Result<JoinHandle<()>> {
    let network = match &options.net {
        Some(path) => store::read_network(path)?,
        None => Network::embedded(),
    };
    // A bot shares its process, and the network, with other engines.
    if options.bot.is_none() {
        network.keep_one_rule();
    }
    let mut player = Player::new(network);
    player.strength = options.strength;
    player.seed = options.seed;
    player.opens_at_random = options.bot.is_some();
    let mut book = BrainBook::default();
    if let Some(path) = &options.book {
        book.open(path)?;
    } else if let Some(path) = &options.own_book {
        book.adopt(path);
    }
    if let Some(path) = &options.proof {
        book.open_proof(path)?;
    }
    let inbox = Inbox::open(input)?;
    // On Windows the main thread's stack is too small for a deep search.
    let thread = std::thread::Builder::new().stack_size(crate::engine::STACK_BYTES).spawn(move || {
        let state: Box<dyn GameState> =
            if options.dosa { Box::new(DosaState::new()) } else { Box::new(RenjuState::new(options.rule)) };
        let mut brain = Brain::new(state, player, book, Connection::new(inbox, output));
        brain.settings.form = options.form;
        brain.bot = options.bot;
        session::run(brain);
    })?;
    Ok(thread)
}

/// Starts a brain that plays the moves of `bot`. It drops `output` when it ends.
#[cfg(feature = "cli")]
pub(crate) fn serve_bot(
    bot: Bot,
    dosa: bool,
    input: impl BufRead + Send + 'static,
    output: Box<dyn Write + Send>,
) -> anyhow::Result<()> {
    let options = Options::new(dosa, Rule::Freestyle, Strength::Baseline(Baseline::Random));
    start(Options { bot: Some(bot), ..options }, input, output).map(drop)
}

/// Answers `script` with random moves, which is quick enough to fuzz.
#[cfg(feature = "cli")]
pub(crate) fn serve_randomly(dosa: bool, script: Vec<u8>, output: Box<dyn Write + Send>) {
    let options = Options::new(dosa, Rule::Renju, Strength::Baseline(Baseline::Random));
    serve(options, std::io::Cursor::new(script), output).expect("no script makes the brain fail");
}

/// Runs the brain with `arguments`, the first of which is the program's name.
pub fn main(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> ExitCode {
    let (result, code) = match parse(lexopt::Parser::from_iter(arguments)) {
        Ok(Ok(options)) => (serve(options, BufReader::new(std::io::stdin()), Box::new(std::io::stdout())), 1),
        Ok(Err(text)) => (writeln!(std::io::stdout(), "{text}").or(Ok(())), 0),
        Err(error) => (Err(error), 2),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::from(code)
        }
    }
}
