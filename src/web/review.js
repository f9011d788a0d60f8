const MOVES_SHOWN = 15;
const [title, facts, graph, caption, findings] = [html("h1", {}), html("p", { class: "faint" }), html("div", {}), html("div", { "aria-live": "polite" }), html("div", { class: "prose" })];
let current;
// While a variation is shown: the number of the move that it replaces.
let replaced = null;
let moveCursor = () => {};

const sideOf = (judged) => current.board.sides.indexOf(judged.side);
const played = () => current.review.moves.map((judged) => ({ name: judged.move, side: sideOf(judged), reset: current.resets[judged.number] }));
const betterLine = (judged) => judged.missed_win?.line ?? judged.best_line.slice(0, MOVES_SHOWN);

const raceText = ({ race }) => `moves still needed: ${race.map((moves, side) => `${current.board.sides[side]} ${moves ?? "–"}`).join(", ")}`;

function showGame(ply) {
  replaced = null;
  viewer.show(current.board, played(), ply);
}

function showVariation(judged) {
  replaced = judged.number;
  const line = betterLine(judged).map((name, at) => ({ name, side: (sideOf(judged) + at) % 2, imagined: true, reset: !at && current.resets[replaced] }));
  viewer.show(current.board, [...played().slice(0, replaced - 1), ...line], replaced);
}

function describe(ply) {
  const { moves } = current.review;
  if (replaced) {
    const back = html("button", { onclick: () => showGame(replaced) }, "Back to the game (Esc)");
    return [html("p", {}, `In place of move ${replaced}: ${betterLine(moves[replaced - 1]).join(" ")}`), back];
  }
  if (!ply) return [html("p", {}, "The start")];
  const judged = moves[ply - 1];
  const remark = judged?.remark;
  viewer.markFouls(judged.forbidden);
  const label = `${judged.missed_win ? "Show the win" : judged.best_line[0] === judged.move ? "Show the expected line" : `Show ${judged.best_line[0]}`} (V)`;
  return [
    html("p", {}, `${ply}. ${judged.move}: ${judged.race ? raceText(judged) : `${judged.side}'s win chance is ${percent(judged.chance, 0)}`}`),
    judged.position ? html("p", { class: "faint" }, judged.position) : "",
    remark ? html("p", { class: "bad" }, remark) : "",
    html("button", { onclick: () => showVariation(judged) }, label),
  ];
}

const viewer = new Viewer((ply) => {
  caption.replaceChildren(...describe(ply));
  moveCursor(replaced ?? ply);
});

function chances(moves) {
  const points = moves.map((judged) => [judged.number, sideOf(judged) ? 1 - judged.chance : judged.chance]);
  return { label: `Win chance for ${current.board.sides[0]}`, range: [0, 1], ticks: [0, 0.5, 1], format: (share) => percent(share, 0), series: [points] };
}

// White's series comes first, so that red's gets the warm colour.
function race(moves) {
  const series = [1, 0].map((side) => moves.map((judged) => [judged.number, judged.race[side]]));
  const top = 2 * Math.ceil(Math.max(2, ...moves.flatMap((judged) => judged.race)) / 2);
  const legend = ["white", "red"].map((side, at) => html("span", { class: "key", style: `color: ${COLORS[at]}` }, `● ${side}`));
  return { label: "The race: moves that each line still needs", range: [0, top], ticks: [0, top / 2, top], format: String, series, legend };
}

function drawGraph() {
  const { moves } = current.review;
  const content = current.board.cells ? race(moves) : chances(moves);
  const { label, series, legend } = content;
  const plot = chart({ width: 440, height: 190, last: moves.length, ...content });
  const cursor = svg("line", { class: "cursor", y1: plot.y(Infinity), y2: plot.y(0) });
  // In a race, a fault is marked on the line of the side that gains by it.
  const marks = moves.filter((judged) => judged.remark).map((judged) => (
    svg("circle", { cx: plot.x(judged.number), cy: plot.y(series[sideOf(judged) % series.length][judged.number - 1][1]), r: 4 })));
  fill(plot.node, { style: "cursor: pointer", onclick: (event) => showGame(plot.under(event)) }, [cursor, marks]);
  moveCursor = (ply) => fill(cursor, { x1: plot.x(ply), x2: plot.x(ply) }, []);
  graph.replaceChildren(html("h2", {}, label), plot.node, html("p", {}, legend));
}

function openGame(game) {
  current = game;
  const { players, title: rule, rule_assumed: assumed, verdict, notes, moves, losing_move: losingMove } = game.review;
  document.title = title.textContent = players.some(Boolean) ? players.map((name, side) => `${name} (${game.board.sides[side]})`).join(" – ") : game.review.file;
  facts.textContent = [`${rule}${assumed ? " (assumed)" : ""}, ${moves.length} moves, ${verdict}`, ...notes].join(". ");
  const rows = moves.filter((judged) => judged.remark).map((judged) => (
    choice([`${judged.number}. ${judged.move}`, judged.side, judged.remark.split(";")[0]], false, () => showGame(judged.number))));
  findings.replaceChildren(rows.length ? table(["Move", "Side", "Finding"], rows) : html("p", { class: "faint" }, "No blunder was found."));
  drawGraph();
  showGame(losingMove ?? Infinity);
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && replaced) showGame(replaced);
  else if (event.key.toLowerCase() === "v" && !replaced && viewer.ply) showVariation(current.review.moves[viewer.ply - 1]);
});

const picker = html("select", { "aria-label": "Game", onchange: () => openGame(data[picker.selectedIndex]) },
  data.map((game) => html("option", {}, `${game.review.file}, game ${game.review.number}`)));
fill(main, {}, [title, facts, data.length > 1 ? picker : null,
  html("section", { class: "split" }, html("div", {}, viewer.node, caption), html("div", {}, graph, findings))]);
openGame(data[0]);
