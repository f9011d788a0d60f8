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
    this.picture = svg("svg", { class: "board", role: "img" });
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Move", oninput: () => this.go(Number(this.slider.value)) });
    const steps = [
      ["Home", "|<", "First move", () => 0],
      ["ArrowLeft", "<", "Previous move", () => this.ply - 1],
      ["ArrowRight", ">", "Next move", () => this.ply + 1],
      ["End", ">|", "Last move", () => Infinity],
    ];
    const buttons = steps.map(([, text, label, target]) => html("button", { "aria-label": label, onclick: () => this.go(target()) }, text));
    this.node = html("div", {}, this.picture, html("div", { class: "controls" }, buttons, this.slider));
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
    this.picture.setAttribute("viewBox", `-1.3 -0.7 ${this.board.width + 1} ${this.board.height + 1}`);
    this.picture.setAttribute("aria-label", `The board after ${this.ply} moves`);
    this.picture.replaceChildren(this.grid(), this.stones());
    this.onStep(this.ply);
  }

  spot(name) {
    return [name.charCodeAt(0) - 97, this.board.height - Number(name.slice(1))];
  }

  markFouls(names) {
    for (const [x, y] of names.map((name) => this.spot(name))) this.picture.append(svg("text", { class: "foul", x, y }, "×"));
  }

  grid() {
    const { width, height, cells } = this.board;
    const [columns, rows] = [width, height].map((count) => [...Array(count).keys()]);
    const lines = columns.map((x) => `M${x} 0V${height - 1}`).join("") + rows.map((y) => `M0 ${y}H${width - 1}`).join("");
    const shade = (x, y) => ((x + y) % 2 ? null : svg("rect", { class: "shade", x: x - 0.5, y: y - 0.5, width: 1, height: 1 }));
    return svg("g", {},
      cells ? columns.map((x) => rows.map((y) => shade(x, y))) : svg("path", { class: "grid", d: lines }),
      columns.map((x) => svg("text", { class: "label", x, y: height - 0.12 }, String.fromCharCode(97 + x))),
      rows.map((y) => svg("text", { class: "label", x: -0.88, y }, height - y)));
  }

  stones() {
    const arrange = (list) => new Map(list.map(([name, side, label]) => [name, { side, label }]));
    let stones = arrange(this.board.stones);
    let last = [];
    this.moves.slice(0, this.ply).forEach(({ name, side, imagined, reset }, at) => {
      if (reset) stones = arrange(reset);
      last = name === "pass" ? [] : name.split("-");
      const [from, to] = last;
      if (to) stones.set(to, { ...stones.get(from), imagined }).delete(from);
      else if (from) stones.set(from, { side, label: at + 1, imagined });
    });
    const trail = svg("polyline", { class: "trail", points: last.map((name) => this.spot(name)).join(" ") });
    return svg("g", {}, trail, [...stones].map(([name, { side, label, imagined }]) => {
      const kind = `stone ${this.board.sides[side]} ${imagined ? "imagined" : name === last.at(-1) ? "last" : ""}`;
      return svg("g", { class: kind, transform: `translate(${this.spot(name)})` }, svg("circle", { r: 0.45 }), svg("text", {}, label));
    }));
  }
}
