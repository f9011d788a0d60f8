const { summary, board, settings } = data;
const names = summary.engines.map((engine) => engine.name);
const MAX_CROSSED = 20;
const MAX_PAIRINGS = 60;
const RELOAD_MS = 20000;

const record = ({ wins, draws, losses }) => `+${wins} =${draws} −${losses}`;
const counts = (causes) => Object.entries(causes).map(([cause, count]) => `${count} ${cause}`).join(", ") || "none";
const rating = (elo) => (summary.anchor ? String(Math.round(elo)) : signed(elo));
const ranked = [...summary.engines.keys()].sort((one, other) => summary.engines[other].rating - summary.engines[one].rating);
const isRated = names.length > 2 || summary.anchor;

function interval([low, high] = [], format = signed) {
  if (low == null) return high == null ? "too little data" : `below ${format(high)}`;
  return high == null ? `above ${format(low)}` : `${format(low)} to ${format(high)}`;
}

function standings() {
  return section("Engines", table(
    ["Engine", ...(isRated ? ["Rating", "95% interval"] : []), "Score", ...board.sides.map((side) => `As ${side}`), "Slowest move", "Peak memory", "Forfeits"],
    ranked.map((at) => {
      const engine = summary.engines[at];
      const memory = engine.peak_memory == null ? "–" : `${(engine.peak_memory / 1e6).toFixed(1)} MB`;
      const bounds = engine.name === summary.anchor?.name ? "the anchor" : interval(engine.rating_interval ?? [], rating);
      const colors = board.sides.map((side) => record(engine.by_color[side]));
      return row([engine.name, ...(isRated ? [rating(engine.rating), bounds] : []), percent(engine.score), ...colors, `${engine.slowest_ms} ms`, memory, counts(engine.forfeits)]);
    })));
}

function pairings() {
  const met = summary.pairings.filter((pairing) => pairing.score != null);
  if (!met.length) return null;
  const rows = met.slice(0, MAX_PAIRINGS).map((pairing) => row([
    ...pairing.engines.map((at) => names[at]), record(pairing), percent(pairing.score), signed(pairing.elo), interval(pairing.elo_interval),
    pairing.nelo == null ? "–" : `${signed(pairing.nelo)} ± ${Math.round(pairing.nelo_interval[1] - pairing.nelo)}`, percent(pairing.los), pairing.pairs.join(", "),
  ]));
  const more = met.length > MAX_PAIRINGS ? html("p", { class: "faint" }, `The first ${MAX_PAIRINGS} of ${met.length}; stoneline report --json has all.`) : null;
  return section("Pairings", table(["Engine", "Against", "Games", "Score", "Elo difference", "95% interval", "nElo", "Superiority", "Pairs, 0 to 2 points"], rows), more);
}

function crossTable() {
  if (names.length <= 2 || names.length > MAX_CROSSED) return null;
  const against = (one, other) => {
    const pairing = summary.pairings.find(({ engines }) => one !== other && engines.includes(one) && engines.includes(other));
    return percent(pairing?.score == null ? null : pairing.engines[0] === one ? pairing.score : 1 - pairing.score);
  };
  return section("Cross table", table(
    ["Engine", ...ranked.map((at) => names[at])],
    ranked.map((one) => row([names[one], ...ranked.map((other) => against(one, other))]))));
}

function overTime() {
  const shown = names.length === 2 ? [0] : [...names.keys()];
  const series = shown.map((at) => data.graph.map(([games, figures]) => [games, ...figures[at]]));
  if (series[0].filter((point) => point[1] != null).length < 2) return null;
  // The first games swing widely, and would flatten the rest.
  const settled = series.flatMap((points) => points.slice(points.length >> 2).flatMap((point) => point.slice(1))).filter((elo) => elo != null);
  const middle = names.length > 2 && summary.anchor ? summary.anchor.elo : 0;
  const bottom = Math.floor(Math.min(middle - 1, ...settled) / 50) * 50;
  const top = Math.ceil(Math.max(middle + 1, ...settled) / 50) * 50;
  const width = Math.min(1020, Math.max(320, main.clientWidth - 50));
  const title = names.length > 2 ? "Ratings over time" : "Elo difference over time";
  const ticks = [bottom, top, ...(Math.min(middle - bottom, top - middle) > (top - bottom) / 10 ? [middle] : [])];
  const graph = chart({ width, height: 220, last: summary.games, range: [bottom, top], ticks, format: names.length > 2 ? rating : signed, series, label: title });
  const legend = shown.map((at) => html("span", { class: "key", style: `color: ${COLORS[at]}` }, `● ${names[at]}`));
  return section(title, graph.node, html("p", { class: "faint" }, legend, "by games played, with the 95% interval"));
}

function conditions() {
  const word = (text) => (/^[\w@%+=:,./\\-]+$/.test(text) ? text : JSON.stringify(text));
  const units = { "turn-time": " ms", "game-time": " ms", increment: " ms", settle: " ms", memory: " bytes" };
  const limits = ({ info, ...others }) => [
    ...Object.entries(others).filter(([, value]) => value != null).map(([key, value]) => `${key} ${value}${units[key] ?? ""}`),
    ...Object.entries(info).map(([key, value]) => `INFO ${key} ${value}`),
  ].join(", ");
  const source = { "built-in": "the first built-in set", "built-in 2": "the built-in set 2", "a file": settings["openings-file"] ?? "a file" }[settings.openings] ?? settings.openings;
  const openings = [
    data.opening_count && `${data.opening_count} from ${source}`,
    settings.swap2 && "Swap2",
    settings["opening-rule"],
    settings["opening-plies"] && `${settings["opening-plies"]} random plies`,
  ].filter(Boolean).join(", then ") || "none";
  const adjudication = ["resign", "draw"].filter((key) => settings[key]).map((key) => `; ${key} at ${settings[key].score} for ${settings[key].moves} moves`);
  const limit = settings.board.limit ? `drawn at ${settings.board.limit} moves` : "no move limit";
  const rows = settings.engines.map((engine) => row([
    engine.name, [engine.file.path, ...engine.arguments].map(word).join(" "), [engine.file, ...engine.file.files ?? []].map((file) => file.checksum).join(" "), limits(engine.limits),
  ]));
  return section("Settings",
    html("p", {}, `Openings: ${openings}. Seed ${data.seed}.`),
    html("p", {}, `${summary.title}, ${limit}; a move may be ${settings.tolerance} ms late${adjudication.join("")}${settings.shard === "1/1" ? "" : `; shard ${settings.shard}`}.`),
    html("div", { class: "wrapped" }, table(["Engine", "Command", "Checksums", "Limits"], rows)));
}

function notes() {
  const { sprt, repeats, state, planned, games } = summary;
  const progress = { running: " so far; it is running", stopped: "; it is stopped", finished: "" }[state];
  const verdict = sprt && (sprt.accepted ? `${sprt.accepted} accepted` : "no verdict yet");
  const facts = [
    `${summary.title}, ${games}${planned && state !== "finished" ? ` of ${planned}` : ""} games${progress}. Endings: ${counts(summary.endings)}.`,
    sprt && `SPRT ${sprt.elo0} against ${sprt.elo1} ${sprt.model === "normalized" ? "nElo" : "Elo"}: LLR ${sprt.llr.toFixed(2)} (${sprt.bounds.map((bound) => bound.toFixed(2)).join(" to ")}), ${verdict}.`,
    repeats && `${repeats} games repeat an earlier one move for move.`,
  ];
  return [
    facts.filter(Boolean).map((text) => html("p", { class: "faint" }, text)),
    summary.warnings.map((warning) => html("p", { class: "bad" }, `Warning: ${warning}.`)),
    summary.left_out.map(({ name, cause }) => html("p", { class: "bad" }, `${name} is left out: ${cause}`)),
  ];
}

// A running match rewrites this file. It is loaded again whenever its reader has been idle.
function keepFresh() {
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => location.reload(), RELOAD_MS);
  };
  for (const kind of ["pointerdown", "pointermove", "keydown", "scroll"]) addEventListener(kind, wait, { passive: true });
  wait();
}

document.title = names.length === 2 ? names.join(" against ") : `Tournament of ${names.length} engines`;
fill(main, {}, [html("h1", {}, document.title), notes(), standings(), pairings(), crossTable(), overTime(), summary.games ? gameFinder(names) : null, conditions()]);
if (summary.state === "running") keepFresh();
