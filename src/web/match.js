const { summary, board, history: progress, engines } = data.head;
const games = data.games.map(([number, players, result, cause, opening, moves, times, scores, detail, lastLines]) => (
  { number, players, result, cause, opening, moves, times, scores, detail, lastLines }));
const names = summary.engines.map((engine) => engine.name);
const GAMES_PER_PAGE = 16;
const PROVEN = 29000;
const WIN = 30000;

const record = ({ wins, draws, losses }) => `+${wins} =${draws} −${losses}`;
const counts = (causes) => Object.entries(causes).map(([cause, count]) => `${count} ${cause}`).join(", ") || "none";
const interval = (figures) => (figures.score_interval ? figures.elo_interval.map(signed).join(" to ") : "too little data");

function standings() {
  const ranked = [...summary.engines.keys()].sort((one, other) => summary.engines[other].rating - summary.engines[one].rating);
  const against = (one, other) => {
    const pairing = summary.pairings.find(({ engines }) => one !== other && engines.includes(one) && engines.includes(other));
    return percent(pairing?.score == null ? null : pairing.engines[0] === one ? pairing.score : 1 - pairing.score);
  };
  return [
    section("Engines", table(
      ["Engine", "Rating", "Score", ...board.sides.map((side) => `As ${side}`), "Slowest move", "Peak memory", "Forfeits"],
      ranked.map((at) => {
        const engine = summary.engines[at];
        const memory = engine.peak_memory == null ? "–" : `${(engine.peak_memory / 1e6).toFixed(1)} MB`;
        const name = html("span", { title: `${engines[at].file.path}\n${engines[at].file.about}` }, engine.name);
        const colors = board.sides.map((side) => record(engine.by_color[side]));
        return row([name, signed(engine.rating), percent(engine.score), ...colors, `${engine.slowest_ms} ms`, memory, counts(engine.forfeits)]);
      }))),
    section("Pairings", table(
      ["Engine", "Against", "Games", "Score", "Elo", "95% interval", "Superiority", "Pairs from 0 to 2 points"],
      summary.pairings.map((pairing) => row([
        ...pairing.engines.map((at) => names[at]), record(pairing), percent(pairing.score), signed(pairing.elo), interval(pairing),
        percent(pairing.los), pairing.pairs.join(", "),
      ])))),
    names.length > 2 ? section("Cross table", table(
      ["Engine", ...ranked.map((at) => names[at])],
      ranked.map((one) => row([names[one], ...ranked.map((other) => against(one, other))])))) : null,
  ];
}

function eloOverTime() {
  const shown = names.length === 2 ? [0] : [...names.keys()];
  const series = shown.map((at) => progress.map(({ games, elo }) => [games, ...elo[at]]));
  if (series.flat().filter((point) => point[1] != null).length < 2) return null;
  // The first games swing widely, and would flatten the rest.
  const settled = series.flatMap((points) => points.slice(points.length >> 2).flatMap((point) => point.slice(1)));
  const [bottom, top] = [Math.floor(Math.min(-1, ...settled) / 50) * 50, Math.ceil(Math.max(1, ...settled) / 50) * 50];
  const width = Math.min(1020, Math.max(320, main.clientWidth - 50));
  const graph = chart({ width, height: 220, last: summary.games, range: [bottom, top], ticks: [bottom, 0, top], format: signed, series, label: "Elo over time" });
  const legend = shown.map((at) => html("span", { style: `color: ${COLORS[at % COLORS.length]}; margin-right: 1em` }, `● ${names[at]}`));
  return section("Elo over time", graph.node, html("p", { class: "faint" }, legend, "against its opponents, by games played, with the 95% interval"));
}

function browser() {
  const [title, caption, ending, list] = [html("h2", {}), html("p", { "aria-live": "polite" }), html("div", {}), html("div", {})];
  let [shown, page, game] = [games, 0, null];
  const score = (points) => (Math.abs(points) >= PROVEN ? `${points > 0 ? "wins" : "loses"} in ${WIN - Math.abs(points)}` : `score ${signed(points)}`);
  const viewer = new Viewer((ply) => {
    const [time, points] = [game.times[ply - 1], game.scores[ply - 1]];
    const facts = ply <= game.opening ? "opening" : `${time} ms${points == null ? "" : `, ${score(points)}`}`;
    caption.textContent = ply ? `Move ${ply} of ${viewer.moves.length}: ${viewer.moves[ply - 1].name} (${facts})` : "The start";
  });
  const open = (chosen) => {
    game = chosen;
    title.textContent = `Game ${game.number}: ${game.players.map((at, side) => `${names[at]} (${board.sides[side]})`).join(" – ")}`;
    const lastWords = game.lastLines.length ? html("pre", { class: "faint" }, game.lastLines.join("\n")) : "";
    ending.replaceChildren(html("p", {}, `${game.result}, ${game.cause}${game.detail ? `: ${game.detail}` : ""}`), lastWords);
    viewer.show(board, game.moves.split(" ").filter(Boolean).map((name, at) => ({ name, side: at % 2 })), Infinity);
    draw();
  };
  const filter = html("select", { "aria-label": "Ending", onchange: () => {
    [shown, page] = [games.filter(({ cause }) => !filter.value || cause === filter.value), 0];
    open(shown[0]);
  } }, html("option", { value: "" }, "Any ending"), Object.keys(summary.endings).map((cause) => html("option", {}, cause)));
  const pager = html("input", { type: "range", min: 0, value: 0, "aria-label": "Page of games", oninput: () => turn(Number(pager.value)) });
  const turn = (to) => {
    page = Math.max(0, Math.min(Number(pager.max), to));
    draw();
  };
  const draw = () => {
    pager.max = Math.ceil(shown.length / GAMES_PER_PAGE) - 1;
    pager.value = page;
    list.replaceChildren(table(["Game", ...board.sides, "Result", "Ending"], shown.slice(page * GAMES_PER_PAGE, (page + 1) * GAMES_PER_PAGE).map((other) => (
      choice([other.number, ...other.players.map((at) => names[at]), other.result, other.cause], other === game, () => open(other))))));
  };
  const paging = [["Earlier", -1], ["Later", 1]].map(([text, step]) => html("button", { onclick: () => turn(page + step) }, text));
  open(games[0]);
  return html("section", {}, title, html("div", { class: "split" },
    html("div", {}, viewer.node, caption, ending), html("div", {}, list, html("div", { class: "controls" }, filter, paging, pager))));
}

function notes() {
  const { sprt, repeats, missing } = summary;
  const lacking = missing.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  return [
    `${summary.title}, ${summary.games} games. Endings: ${counts(summary.endings)}.`,
    sprt && `SPRT ${sprt.elo0} against ${sprt.elo1} Elo: LLR ${sprt.llr.toFixed(2)}, ${sprt.accepted ? `${sprt.accepted} accepted` : "no verdict yet"}.`,
    repeats && `${repeats} games repeat an earlier one move for move.`,
    lacking && `${lacking} games are missing.`,
  ].filter(Boolean).map((text) => html("p", { class: "faint" }, text));
}

document.title = names.length === 2 ? names.join(" against ") : `Tournament of ${names.length} engines`;
fill(main, {}, [html("h1", {}, document.title), notes(), standings(), eloOverTime(), games.length ? browser() : null]);
