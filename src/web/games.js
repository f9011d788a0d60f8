// @ts-check
// The report's list of games, with its filters and the chosen game's board and graphs.
/* global COLORS, Viewer, chart, choice, data, fill, html, signed, svg, table */
/* exported gameFinder */

/**
 * @typedef {[number, [number, number], string, string]} Row The number, engines, result and cause.
 * @typedef {[number, number, string, string, string, string, string[], unknown]} Packed
 * @typedef {{ opening: number, first: number, moves: string[], times: number[], scores: (number | null)[],
 *   detail: string, lastLines: string[], stones: unknown }} Details
 * @typedef {{ engine: string, color: string, result: string, ending: string }} Filters
 */

const GAMES_PER_PAGE = 14;
const PROVEN = 29000;
const WIN = 30000;
const NO_FAULT = ["five", "line", "full-board", "move-limit", "repetition", "adjudication"];

/** @type {(id: string) => any} */
const parseBlock = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/**
 * Nothing, while the browser has not read that far.
 * @param {number} place
 * @returns {Details | null}
 */
function detailsAt(place) {
  /** @type {Packed | undefined} */
  let packed;
  try {
    packed = parseBlock(`chunk-${Math.floor(place / data.games_per_chunk)}`)?.[place % data.games_per_chunk];
  } catch {
    return null;
  }
  if (!packed) return null;
  const [opening, first, moves, times, scores, detail, lastLines, stones] = packed;
  return {
    opening, first, detail, lastLines, stones,
    moves: moves.split(" ").filter(Boolean),
    times: times.split(" ").map(Number),
    scores: scores.split(" ").map((score) => (score ? Number(score) : null)),
  };
}

/**
 * @param {Row} row
 * @param {Filters} filters
 */
function passes([, engines, result, cause], filters) {
  /** @param {number} side */
  const fate = (side) => (result === "1/2-1/2" ? "draw" : (result === "1-0") === (side === 0) ? "win" : "loss");
  /** @param {number} side */
  const fitsFrom = (side) => (!filters.engine || engines[side] === Number(filters.engine))
    && (!filters.color || side === Number(filters.color))
    && (!filters.result || fate(side) === filters.result);
  const fitsEnding = filters.ending === "forfeit" ? !NO_FAULT.includes(cause) : !filters.ending || cause === filters.ending;
  return fitsEnding && (fitsFrom(0) || fitsFrom(1));
}

/** @param {number} score */
function scoreText(score) {
  if (Math.abs(score) < PROVEN) return `score ${signed(score)}`;
  return `${score > 0 ? "wins" : "loses"} in ${WIN - Math.abs(score)}`;
}

/**
 * Both engines' scores and times, move by move.
 * @param {Details} game
 * @param {string[]} names
 * @param {(ply: number) => void} go
 */
function courseGraphs(game, names, go) {
  /** @param {(at: number, side: number) => number | null} value */
  const series = (value) => [0, 1].map((side) => game.moves
    .map((_, at) => [at + 1, at < game.opening || (at + game.first) % 2 !== side ? null : value(at, side)])
    .filter((point) => point[1] != null));
  const scores = series((at, side) => (game.scores[at] ?? null) && (side ? -1 : 1) * Number(game.scores[at]));
  const times = series((at) => game.times[at]);
  const sizes = scores.flat().map((point) => Math.abs(Number(point[1]))).filter((size) => size < PROVEN);
  const top = Math.ceil(Math.min(2000, Math.max(100, ...sizes)) / 100) * 100;
  const slowest = Math.max(2, ...times.flat().map((point) => Number(point[1])));
  const graphs = [
    { label: `Scores, for ${data.board.sides[0]}`, series: scores, range: [-top, top], ticks: [-top, 0, top], format: signed },
    { label: "Milliseconds", series: times, range: [0, slowest], ticks: [0, slowest], format: String },
  ];
  /** @type {((ply: number) => void)[]} */
  const cursors = [];
  const nodes = graphs.filter((graph) => graph.series.flat().length).map((graph) => {
    const plot = chart({ ...graph, range: /** @type {[number, number]} */ (graph.range), width: 480, height: 130, last: game.moves.length });
    const cursor = svg("line", { class: "cursor", y1: plot.y(Infinity), y2: plot.y(-Infinity) });
    cursors.push((ply) => fill(cursor, { x1: plot.x(ply), x2: plot.x(ply) }, []));
    fill(plot.node, { class: "chart course", onclick: (/** @type {MouseEvent} */ event) => go(plot.under(event)) }, [cursor]);
    return [html("h3", {}, graph.label), plot.node];
  });
  const legend = names.map((name, side) => html("span", { class: "key", style: `color: ${COLORS[side]}` }, `● ${name}`));
  return { node: html("div", {}, nodes, html("p", {}, legend)), cursors };
}

class GameFinder {
  /** @param {string[]} names */
  constructor(names) {
    this.names = names;
    /** @type {Row[]} */
    this.rows = parseBlock("rows");
    /** The places of the games that pass the filters. @type {number[]} */
    this.shown = [];
    this.page = 0;
    this.chosen = -1;
    /** @type {Details | null} */
    this.game = null;
    /** @type {((ply: number) => void)[]} */
    this.cursors = [];
    this.title = html("h2", {});
    this.caption = html("p", { "aria-live": "polite" });
    this.ending = html("div", {});
    this.graphs = html("div", {});
    this.list = html("div", {});
    this.count = html("p", { class: "faint", id: "count", "aria-live": "polite" });
    this.viewer = new Viewer((/** @type {number} */ ply) => this.describe(ply));
    this.pager = html("input", { type: "range", min: 0, value: 0, "aria-label": "Page of games", oninput: () => this.turn(Number(this.pager.value)) });
    this.selects = {
      engine: this.select("Engine", names.map((name, at) => [String(at), name])),
      color: this.select("Colour", data.board.sides.map((/** @type {string} */ side, /** @type {number} */ at) => [String(at), `as ${side}`])),
      result: this.select("Result", [["win", "won"], ["draw", "drawn"], ["loss", "lost"]]),
      ending: this.select("Ending", [["forfeit", "any forfeit"], ...Object.keys(data.summary.endings).map((cause) => [cause, cause])]),
    };
    const paging = [["Earlier", -1], ["Later", 1]].map(([text, step]) => html("button", { onclick: () => this.turn(this.page + Number(step)) }, text));
    this.detail = html("div", {}, this.title, this.viewer.node, this.caption, this.ending, this.graphs);
    const finder = html("div", {}, html("h2", {}, "Games"), html("div", { class: "controls" }, Object.values(this.selects)),
      this.count, this.list, html("div", { class: "controls" }, paging, this.pager));
    this.node = html("section", { class: "split" }, finder, this.detail);
    document.addEventListener("DOMContentLoaded", () => !this.game && this.chosen >= 0 && this.open(this.chosen));
  }

  /**
   * @param {string} label
   * @param {string[][]} options
   */
  select(label, options) {
    const all = [["", `Any ${label.toLowerCase()}`], ...options].map(([value, text]) => html("option", { value }, text));
    return html("select", { "aria-label": label, onchange: () => this.filter() }, all);
  }

  /** The address keeps the filters and the game, for a link and across a reload. */
  restore() {
    const saved = new URLSearchParams(location.hash.slice(1));
    for (const [key, select] of Object.entries(this.selects)) select.value = saved.get(key) ?? "";
    this.filter(Number(saved.get("game")));
  }

  /** @returns {Filters} */
  filters() {
    const { engine, color, result, ending } = this.selects;
    return { engine: engine.value, color: color.value, result: result.value, ending: ending.value };
  }

  filter(number = 0) {
    const filters = this.filters();
    this.shown = [...this.rows.keys()].filter((place) => passes(this.rows[place], filters));
    const at = Math.max(0, this.shown.findIndex((place) => this.rows[place][0] === number));
    this.page = Math.floor(at / GAMES_PER_PAGE);
    this.count.textContent = `${this.shown.length} of ${this.rows.length} games`;
    this.open(this.shown[at] ?? -1);
  }

  /** @param {number} page */
  turn(page) {
    const last = Math.max(0, Math.ceil(this.shown.length / GAMES_PER_PAGE) - 1);
    this.page = Math.max(0, Math.min(last, page));
    fill(this.pager, { max: last }, []).value = String(this.page);
    const rows = this.shown.slice(this.page * GAMES_PER_PAGE, (this.page + 1) * GAMES_PER_PAGE).map((place) => {
      const [number, engines, result, cause] = this.rows[place];
      return choice([number, ...engines.map((at) => this.names[at]), result, cause], place === this.chosen, () => this.open(place));
    });
    this.list.replaceChildren(table(["Game", ...data.board.sides, "Result", "Ending"], rows));
  }

  /** @param {number} place */
  open(place) {
    this.chosen = place;
    this.turn(this.page);
    const state = Object.entries({ ...this.filters(), game: String(this.rows[place]?.[0] ?? "") }).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(state)}`);
    const game = this.game = place < 0 ? null : detailsAt(place);
    this.detail.hidden = !game;
    if (!game) return;
    const [number, engines, result, cause] = this.rows[place];
    const players = engines.map((at, side) => `${this.names[at]} (${data.board.sides[side]})`);
    this.title.textContent = `Game ${number}: ${players.join(" – ")}`;
    const lastWords = game.lastLines.length ? html("pre", { class: "faint" }, game.lastLines.join("\n")) : "";
    this.ending.replaceChildren(html("p", {}, `${result}, ${cause}${game.detail ? `: ${game.detail}` : ""}`), lastWords);
    const graphs = courseGraphs(game, players, (ply) => this.viewer.go(ply));
    this.graphs.replaceChildren(graphs.node);
    this.cursors = graphs.cursors;
    this.viewer.show({ ...data.board, stones: game.stones ?? data.board.stones }, game.moves.map((name, at) => ({ name, side: (at + game.first) % 2 })), Infinity);
  }

  /** @param {number} ply */
  describe(ply) {
    if (!this.game) return;
    const { opening, moves, times, scores } = this.game;
    const score = scores[ply - 1];
    const facts = ply <= opening ? "opening" : `${times[ply - 1]} ms${score == null ? "" : `, ${scoreText(score)}`}`;
    this.caption.textContent = ply ? `Move ${ply} of ${moves.length}: ${moves[ply - 1]} (${facts})` : "The start";
    for (const moveCursor of this.cursors) moveCursor(ply);
  }
}

/**
 * The section, with the first game that its address asks for.
 * @param {string[]} names
 */
function gameFinder(names) {
  const finder = new GameFinder(names);
  finder.restore();
  return finder.node;
}
