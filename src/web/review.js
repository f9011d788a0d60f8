const MOVES_SHOWN = 15;
const [title, facts, graph, caption, findings] = [html("h1", {}), html("p", { class: "faint" }), html("div", {}), html("div", { "aria-live": "polite" }), html("div", { class: "prose" })];
let current;
// While a variation is shown: the number of the move that it replaces.
let replaced = null;
let moveCursor = () => {};

const sideOf = (judged) => current.board.sides.indexOf(judged.side);
const played = () => current.review.moves.map((judged) => ({ name: judged.move, side: sideOf(judged), reset: current.resets[judged.number] }));
const betterLine = (judged) => judged.missed_win?.line ?? judged.best_line.slice(0, MOVES_SHOWN);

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
  const [judged, remark] = [moves[ply - 1], current.remarks[ply - 1]];
  viewer.markFouls(judged.forbidden);
  const label = `${judged.missed_win ? "Show the win" : judged.best_line[0] === judged.move ? "Show the expected line" : `Show ${judged.best_line[0]}`} (V)`;
  return [
    html("p", {}, `${ply}. ${judged.move}: ${judged.side}'s win chance is ${percent(judged.chance, 0)}`),
    remark ? html("p", { class: "bad" }, remark) : "",
    html("button", { onclick: () => showVariation(judged) }, label),
  ];
}

const viewer = new Viewer((ply) => {
  caption.replaceChildren(...describe(ply));
  moveCursor(replaced ?? ply);
});

function drawGraph() {
  const { moves } = current.review;
  const points = moves.map((judged) => [judged.number, sideOf(judged) ? 1 - judged.chance : judged.chance]);
  const label = `Win chance for ${current.board.sides[0]}`;
  const plot = chart({ width: 440, height: 190, last: moves.length, range: [0, 1], ticks: [0, 0.5, 1], format: (share) => percent(share, 0), series: [points], label });
  const cursor = svg("line", { class: "cursor", y1: plot.y(1), y2: plot.y(0) });
  const marks = points.filter((_, at) => current.remarks[at]).map(([ply, chance]) => svg("circle", { cx: plot.x(ply), cy: plot.y(chance), r: 4 }));
  fill(plot.node, { style: "cursor: pointer", onclick: (event) => showGame(plot.under(event)) }, [cursor, marks]);
  moveCursor = (ply) => fill(cursor, { x1: plot.x(ply), x2: plot.x(ply) }, []);
  graph.replaceChildren(html("h2", {}, label), plot.node);
}

function openGame(game) {
  current = game;
  const { players, title: rule, rule_assumed: assumed, verdict, notes, moves, losing_move: losingMove } = game.review;
  document.title = title.textContent = players.some(Boolean) ? players.map((name, side) => `${name} (${game.board.sides[side]})`).join(" – ") : game.file;
  facts.textContent = [`${rule}${assumed ? " (assumed)" : ""}, ${moves.length} moves, ${verdict}`, ...notes].join(". ");
  const rows = moves.filter((_, at) => game.remarks[at]).map((judged) => (
    choice([`${judged.number}. ${judged.move}`, judged.side, game.remarks[judged.number - 1].split(";")[0]], false, () => showGame(judged.number))));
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
  data.map((game) => html("option", {}, `${game.file}, game ${game.review.number}`)));
fill(main, {}, [title, facts, data.length > 1 ? picker : null,
  html("section", { class: "split" }, html("div", {}, viewer.node, caption), html("div", {}, graph, findings))]);
openGame(data[0]);
