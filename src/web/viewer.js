"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const COLORS = ["#2f7fd6", "#e07b1a", "#2c9c58", "#c9455f", "#8f63d2", "#8c7a3c"];

// Strings among the children become text nodes, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const section = (title, ...children) => html("section", {}, html("h2", {}, title), children);
const percent = (share, digits = 1) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
const signed = (number) => (number == null ? "–" : `${Math.round(number) > 0 ? "+" : ""}${Math.round(number)}`);
const row = (cells, attributes = {}) => html("tr", attributes, cells.map((cell) => html("td", {}, cell)));

function table(headings, rows) {
  return html("div", { class: "scroll" }, html("table", {}, html("tr", {}, headings.map((text) => html("th", {}, text))), rows));
}

// A row that a click or Enter chooses.
function choice(cells, chosen, choose) {
  const onkeydown = (event) => event.key === "Enter" && choose();
  return row(cells, { tabindex: 0, class: chosen ? "chosen" : "", onclick: choose, onkeydown });
}

// A line graph. Each series is a list of [x, y, low, high]; null leaves a figure out.
function chart({ width, height, last, range: [bottom, top], ticks, format, series, label }) {
  const [left, right, floor] = [44, width - 24, height - 22];
  const x = (at) => left + ((right - left) * at) / Math.max(last, 1);
  const y = (value) => floor - ((floor - 10) * (Math.min(top, Math.max(bottom, value)) - bottom)) / (top - bottom);
  const path = (points, field) => points.filter((point) => point[field] != null).map((point) => `${x(point[0])},${y(point[field])}`);
  const node = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ticks.map((tick) => [
      svg("line", { class: "axis", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left / 2, y: y(tick) }, format(tick)),
    ]),
    [...new Set([0, 1, 2, 3, 4].map((part) => Math.round((last * part) / 4)))].map((at) => svg("text", { x: x(at), y: height - 9 }, at)),
    series.map((points, at) => {
      const [color, bounded] = [COLORS[at % COLORS.length], points.filter((point) => point[2] != null && point[3] != null)];
      return [
        svg("polygon", { points: [...path(bounded, 2), ...path(bounded, 3).reverse()].join(" "), fill: color, opacity: 0.16 }),
        svg("polyline", { points: path(points, 1).join(" "), fill: "none", stroke: color, "stroke-width": 2 }),
      ];
    }));
  const under = (event) => {
    const box = node.getBoundingClientRect();
    return Math.round((last * (((event.clientX - box.left) * width) / box.width - left)) / (right - left));
  };
  return { node, x, y, under };
}

// A board with buttons and arrow keys. A move is { name, side, imagined, reset }, where `reset`
// lists all the stones before it, if a record has changed them.
class Viewer {
  constructor(onStep) {
    this.onStep = onStep;
    this.view = new BoardView();
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Move", oninput: () => this.go(Number(this.slider.value)) });
    const steps = [
      ["Home", "|<", "First move", () => 0],
      ["ArrowLeft", "<", "Previous move", () => this.ply - 1],
      ["ArrowRight", ">", "Next move", () => this.ply + 1],
      ["End", ">|", "Last move", () => Infinity],
    ];
    const buttons = steps.map(([, text, label, target]) => html("button", { "aria-label": label, onclick: () => this.go(target()) }, text));
    const turns = [["↻", "Rotate the board", () => this.view.rotate()], ["⇋", "Mirror the board", () => this.view.mirror()]]
      .map(([text, label, onclick]) => html("button", { "aria-label": label, title: label, onclick }, text));
    this.node = html("div", {}, this.view.node, html("div", { class: "controls" }, buttons, this.slider, turns));
    document.addEventListener("keydown", (event) => {
      const step = steps.find(([key]) => key === event.key);
      if (!step || !this.moves || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
      event.preventDefault();
      this.go(step[3]());
    });
  }

  show(board, moves, ply) {
    Object.assign(this, { board, moves });
    this.slider.max = moves.length;
    this.go(ply);
  }

  go(ply) {
    this.ply = this.slider.value = Math.max(0, Math.min(this.moves.length, ply));
    const { width, height, cells, sides } = this.board;
    const arrange = (list) => list.map(([at, side, number]) => ({ at, side: sides[side], number }));
    const shown = this.moves.slice(0, this.ply);
    const stones = shown.reduce((stones, { name, side, imagined, reset }, at) => (
      BoardView.after(reset ? arrange(reset) : stones, [{ name, side: sides[side], number: at + 1, imagined }])), arrange(this.board.stones));
    this.view.draw({ width, height, cells, stones, last: shown.at(-1)?.name, label: `The board after ${this.ply} moves` });
    this.onStep(this.ply);
  }

  markFouls(names) {
    this.view.draw({ ...this.view.scene, marks: names.map((at) => ({ at, kind: "foul", text: "×" })) });
  }
}
