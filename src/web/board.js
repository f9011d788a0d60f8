// @ts-check
"use strict";
/* exported BoardView */

/**
 * @typedef {{ at: string, side: string, number?: number | string | null, imagined?: boolean }} Stone
 * @typedef {{ at: string, kind: string, text?: string }} Mark
 * @typedef {{ name: string, side: string, number?: number, imagined?: boolean }} BoardMove
 * @typedef {{ side: string, ends: string[] }} Lane The row or the column that a DOSA side is building.
 *
 * @typedef {object} Scene
 * @property {number} width
 * @property {number} height
 * @property {boolean} cells DOSA's stones stand in cells, and renju's on points.
 * @property {Stone[]} stones
 * @property {string | null} [last] The last move's name.
 * @property {Mark[]} [marks]
 * @property {string[][]} [rows] Lines of stones to point out.
 * @property {Lane[]} [lanes]
 * @property {BoardMove[]} [trails] The DOSA moves of a line, which have not been made.
 * @property {number | null} [reach] The central square in which the next stone must stand.
 * @property {string | null} [ghost] The side whose stone follows the pointer.
 * @property {string} label What a screen reader says of the board.
 *
 * @typedef {object} BoardHandlers
 * @property {(point: string) => void} pick
 * @property {(point: string | null, byKeys: boolean) => void} hover
 */

/** Draws either game's board. It uses no style sheet, so that its picture can be saved as it is. */
class BoardView {
  static INK = "#5b4423";
  /** @type {Record<string, [light: string, dark: string, text: string]>} */
  static STONES = {
    black: ["#5a5a5e", "#121214", "#fff"],
    white: ["#ffffff", "#d9d6cf", "#1d1d1f"],
    red: ["#ee6a52", "#a92310", "#fff"],
  };
  /** @type {Record<string, [fill: string, text: string]>} */
  static BADGES = {
    best: ["#1c63b7", "#fff"],
    line: ["#a9cdf5", "#0d3563"],
    won: ["#1d7a45", "#fff"],
    lost: ["#7c6f66", "#fff"],
    holding: ["#1d7a45", "#fff"],
    unknown: ["#f5edc4", "#5b4a00"],
    book: ["#f1e2fb", "#55247a"],
    offer: ["#3a3a3dcc", "#fff"],
    label: ["#ecd09a", "#12406f"],
    foul: ["#ecd09a", "#b3170a"],
    excluded: ["#ecd09a", "#5b4423"],
    blocker: ["#23201c", "#fff"],
  };
  /** @type {Record<string, [radius: number, color: string]>} */
  static DOTS = { target: [0.17, "#1c63b7"], next: [0.13, "#8a3fc2"], losing: [0.09, "#b3170a99"] };
  /** @type {Record<string, [number, number]>} */
  static ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   * @param {(Node | string | null | false | undefined)[]} children Strings stay text.
   */
  static shape(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
    for (const child of children) if (child) node.append(child);
    return node;
  }

  /**
   * The stones after `moves`, of either game.
   * @param {Stone[]} stones
   * @param {BoardMove[]} moves
   * @returns {Stone[]}
   */
  static after(stones, moves) {
    const placed = new Map(stones.map((stone) => [stone.at, stone]));
    for (const { name, side, number, imagined } of moves.filter((move) => move.name !== "pass")) {
      const [from, to] = name.split("-");
      const moved = placed.get(from);
      if (to && moved) placed.set(to, { ...moved, at: to, imagined }).delete(from);
      else placed.set(from, { at: from, side, number, imagined });
    }
    return [...placed.values()];
  }

  /** @param {BoardHandlers} [handlers] Without them it is only a picture. */
  constructor(handlers) {
    this.node = BoardView.shape("svg", {
      class: "board",
      role: handlers ? "application" : "img",
      "font-family": "system-ui, sans-serif",
      "text-anchor": "middle",
    });
    this.pointer = BoardView.shape("g", { "pointer-events": "none" });
    this.numbers = true;
    this.view = { across: false, down: false, transposed: false };
    /** @type {Scene} */
    this.scene = { width: 15, height: 15, cells: false, stones: [], label: "" };
    /** @type {string | null} */
    this.cursor = null;
    this.byKeys = false;
    if (handlers) this.listen(handlers);
  }

  /** @param {BoardHandlers} handlers */
  listen({ pick, hover }) {
    const moveCursor = (/** @type {string | null} */ point, byKeys = false) => {
      if (point === this.cursor && byKeys === this.byKeys) return;
      [this.cursor, this.byKeys] = [point, byKeys];
      this.drawPointer();
      hover(point, byKeys);
    };
    const centre = () => this.pointAt(this.extent()[0] >> 1, this.extent()[1] >> 1);
    this.node.setAttribute("tabindex", "0");
    // A click leaves the arrow keys to the moves.
    this.node.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    this.node.addEventListener(
      "pointermove",
      (event) => event.pointerType === "mouse" && moveCursor(this.under(event)),
    );
    this.node.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && moveCursor(null));
    this.node.addEventListener("focus", () => moveCursor(this.cursor ?? centre(), true));
    this.node.addEventListener("blur", () => moveCursor(null));
    /** @type {string | null} */
    let picked = null;
    this.node.addEventListener("click", (event) => {
      const point = this.under(event);
      // A double click is one action.
      if (point && (event.detail < 2 || point !== picked)) pick(point);
      picked = point;
    });
    this.node.addEventListener("keydown", (event) => {
      const [x, y] = this.place(this.cursor ?? centre() ?? "a1");
      const arrow = BoardView.ARROWS[event.key];
      if (arrow) moveCursor(this.pointAt(x + arrow[0], y + arrow[1]) ?? this.pointAt(x, y), true);
      else if (this.cursor && [" ", "Enter"].includes(event.key)) pick(this.cursor);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** A quarter turn clockwise. */
  rotate() {
    const { across, down, transposed } = this.view;
    this.view = { across: !down, down: across, transposed: !transposed };
    this.draw(this.scene);
  }

  mirror() {
    this.view.across = !this.view.across;
    this.draw(this.scene);
  }

  /** The columns and the rows on the screen. */
  extent() {
    const { width, height } = this.scene;
    return this.view.transposed ? [height, width] : [width, height];
  }

  /** @param {number} x @param {number} y */
  flipped(x, y) {
    const [columns, rows] = this.extent();
    return [this.view.across ? columns - 1 - x : x, this.view.down ? rows - 1 - y : y];
  }

  /** Where a point such as `h8` is on the screen. @param {string} name */
  place(name) {
    const [x, y] = [name.charCodeAt(0) - 97, this.scene.height - Number(name.slice(1))];
    return this.view.transposed ? this.flipped(y, x) : this.flipped(x, y);
  }

  /** @param {number} column @param {number} row */
  pointAt(column, row) {
    const [first, second] = this.flipped(column, row);
    const [x, y] = this.view.transposed ? [second, first] : [first, second];
    const { width, height } = this.scene;
    return x >= 0 && y >= 0 && x < width && y < height ? `${String.fromCharCode(97 + x)}${height - y}` : null;
  }

  /** @param {MouseEvent} event */
  under(event) {
    const toScreen = /** @type {SVGSVGElement} */ (this.node).getScreenCTM();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen?.inverse());
    return this.pointAt(Math.round(x), Math.round(y));
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.scene = scene;
    const { shape } = BoardView;
    const [columns, rows] = this.extent();
    const margin = scene.cells ? 0.5 + Math.max(0.3, columns / 22) : 1.05;
    const box = { x: -margin, y: -margin, width: columns - 1 + 2 * margin, height: rows - 1 + 2 * margin };
    this.node.setAttribute("viewBox", Object.values(box).join(" "));
    this.node.setAttribute("aria-label", scene.label);
    const glosses = Object.entries(BoardView.STONES).map(([side, [light, dark]]) =>
      shape(
        "radialGradient",
        { id: `gloss-${side}`, cx: 0.35, cy: 0.3, r: 0.8 },
        shape("stop", { "stop-color": light }),
        shape("stop", { offset: 1, "stop-color": dark }),
      ),
    );
    const last = scene.last && scene.last !== "pass" ? scene.last.split("-") : [];
    const marks = scene.marks ?? [];
    /** @param {Mark} mark */
    const isCovering = (mark) => {
      const others = marks.filter((other) => other !== mark && other.kind in BoardView.BADGES);
      return [...scene.stones, ...(mark.kind === "label" ? others : [])].some(
        (thing) => thing.at === mark.at,
      );
    };
    this.node.replaceChildren(
      shape("defs", {}, ...glosses),
      shape("rect", { ...box, rx: margin / 4, fill: "#ecd09a", "pointer-events": "none" }),
      // The parts take no clicks, since a click is lost if its target is drawn anew before it ends.
      shape(
        "g",
        { "aria-hidden": "true", "pointer-events": "none" },
        scene.cells ? this.cells() : this.grid(),
        this.coordinates(margin),
        this.zone(),
        ...(scene.lanes ?? []).map((lane) => this.lane(lane)),
        ...(scene.rows ?? []).map((row) => this.row(row)),
        last.length > 1 && this.trail(last),
        ...scene.stones.map((stone) => this.stone(stone, stone.at === last.at(-1))),
        ...(scene.trails ?? []).map((move) => this.futureTrail(move)),
        ...marks.map((mark) => this.mark(mark, isCovering(mark))),
        this.pointer,
      ),
    );
    this.drawPointer();
  }

  /** @param {number} x @param {number} y @param {number} size @param {string} fill @param {string} text */
  text(x, y, size, fill, text) {
    // Browsers space tiny letters badly, so they are drawn large and scaled down.
    return BoardView.shape(
      "text",
      { transform: `translate(${x},${y}) scale(${size / 20})`, "font-size": 20, dy: "0.35em", fill },
      text,
    );
  }

  grid() {
    const { shape, INK } = BoardView;
    const [columns, rows] = this.extent();
    const lines = [...Array(columns).keys()]
      .map((x) => `M${x} 0V${rows - 1}`)
      .concat([...Array(rows).keys()].map((y) => `M0 ${y}H${columns - 1}`));
    const inset = Math.min(columns, rows) >= 13 ? 3 : 2;
    const corners =
      Math.min(columns, rows) >= 9
        ? [inset, columns - 1 - inset].flatMap((x) => [
            [x, inset],
            [x, rows - 1 - inset],
          ])
        : [];
    const stars = columns % 2 && rows % 2 ? [...corners, [columns >> 1, rows >> 1]] : corners;
    return shape(
      "g",
      {},
      shape("path", { d: lines.join(""), stroke: INK, "stroke-width": 0.028, opacity: 0.75 }),
      shape("rect", {
        width: columns - 1,
        height: rows - 1,
        fill: "none",
        stroke: INK,
        "stroke-width": 0.055,
      }),
      ...stars.map(([cx, cy]) => shape("circle", { class: "star", cx, cy, r: 0.1, fill: INK })),
    );
  }

  cells() {
    const { shape, INK } = BoardView;
    const [side] = this.extent();
    const all = [...Array(side * side).keys()].map((at) => [at % side, Math.floor(at / side)]);
    const shaded = all.filter(([x, y]) => (x + y) % 2).map(([x, y]) => `M${x - 0.5} ${y - 0.5}h1v1h-1z`);
    return shape(
      "g",
      {},
      shape("rect", {
        x: -0.5,
        y: -0.5,
        width: side,
        height: side,
        fill: "#f5e3bb",
        stroke: INK,
        "stroke-width": side / 250,
      }),
      shape("path", { d: shaded.join(""), fill: "#e2c085" }),
    );
  }

  /** @param {number} margin */
  coordinates(margin) {
    const [columns, rows] = this.extent();
    const size = this.scene.cells ? (margin - 0.5) * 0.58 : 0.36;
    const out = (margin + 0.5) / 2;
    const part = (/** @type {string | null} */ name, /** @type {boolean} */ isLetter) =>
      (isLetter ? name?.[0] : name?.slice(1)) ?? "";
    return BoardView.shape(
      "g",
      { class: "coordinates" },
      ...[...Array(columns).keys()].map((x) =>
        this.text(x, rows - 1 + out, size, BoardView.INK, part(this.pointAt(x, 0), !this.view.transposed)),
      ),
      ...[...Array(rows).keys()].map((y) =>
        this.text(-out, y, size, BoardView.INK, part(this.pointAt(0, y), this.view.transposed)),
      ),
    );
  }

  zone() {
    const { reach } = this.scene;
    if (reach == null) return null;
    const [corner, side] = [(this.scene.width >> 1) - reach - 0.5, 2 * reach + 1];
    return BoardView.shape("rect", {
      class: "zone",
      x: corner,
      y: corner,
      width: side,
      height: side,
      rx: 0.2,
      fill: "#1c63b722",
      stroke: "#1c63b7",
      "stroke-width": 0.04,
    });
  }

  /** A DOSA move as its L. @param {string[]} cells */
  trail([from, to]) {
    const [start, end] = [this.place(from), this.place(to)];
    const points = [start, this.place(to[0] + from.slice(1)), end].join(" ");
    return BoardView.shape(
      "g",
      { class: "trail", fill: "#1c63b7", opacity: 0.7 },
      BoardView.shape("polyline", {
        points,
        fill: "none",
        stroke: "#1c63b7",
        "stroke-width": 0.09,
        "stroke-linejoin": "round",
      }),
      BoardView.shape("circle", { cx: start[0], cy: start[1], r: 0.12 }),
    );
  }

  /** @param {BoardMove} move */
  futureTrail({ name, side, number }) {
    if (name === "pass") return null;
    const { shape, STONES } = BoardView;
    const cells = name.split("-");
    const [x, y] = this.place(cells[1]);
    // Moves that end on one cell lie side by side.
    const [dx, dy] = [(((number ?? 0) % 3) - 1) * 0.22, ((Math.floor((number ?? 0) / 3) % 3) - 1) * 0.22];
    return shape(
      "g",
      { class: "future", "data-at": cells[1] },
      this.trail(cells),
      shape("circle", {
        cx: x + dx,
        cy: y + dy,
        r: 0.2,
        fill: STONES[side][1],
        stroke: "#1c63b7",
        "stroke-width": 0.04,
      }),
      this.text(x + dx, y + dy, 0.26, STONES[side][2], String(number)),
    );
  }

  /** @param {Lane} lane */
  lane({ side, ends }) {
    const [[x1, y1], [x2, y2]] = ends.map((name) => this.place(name));
    const reach = side === "red" ? 0.47 : 0.44;
    const box = {
      x: Math.min(x1, x2) - reach,
      y: Math.min(y1, y2) - reach,
      width: Math.abs(x2 - x1) + 2 * reach,
      height: Math.abs(y2 - y1) + 2 * reach,
    };
    const [fill, stroke] = side === "red" ? ["#d2402830", "#c2321d"] : ["#ffffff80", "#55607a"];
    return BoardView.shape("rect", {
      class: `lane ${side}`,
      ...box,
      rx: 0.3,
      fill,
      stroke,
      "stroke-width": 0.03,
      "stroke-dasharray": "0.12 0.08",
    });
  }

  /** @param {Stone} stone @param {boolean} isLast */
  stone({ at, side, number, imagined }, isLast) {
    const { shape } = BoardView;
    const { cells } = this.scene;
    const [radius, ink] = [cells ? 0.41 : 0.465, BoardView.STONES[side][2]];
    const label = number && (this.numbers || cells || imagined) ? String(number) : "";
    const kind = `stone ${side} ${imagined ? "imagined" : isLast ? "last" : ""}`;
    return shape(
      "g",
      { class: kind, "data-at": at, transform: `translate(${this.place(at)})`, opacity: imagined ? 0.72 : 1 },
      !imagined && shape("circle", { cx: 0.025, cy: 0.04, r: radius, fill: "#00000038" }),
      shape("circle", {
        r: radius,
        fill: `url(#gloss-${side})`,
        stroke: imagined || isLast ? "#1c63b7" : "#00000040",
        "stroke-width": imagined ? 0.04 : isLast ? 0.08 : 0.015,
      }),
      label && this.text(0, 0, label.length > 2 ? 0.36 : 0.44, ink, label),
    );
  }

  /** It lies behind the stones, so that their numbers stay legible. @param {string[]} points */
  row(points) {
    const line = points.map((name) => this.place(name)).join(" ");
    return BoardView.shape("polyline", {
      class: "row",
      points: line,
      fill: "none",
      stroke: "#e0351f",
      "stroke-width": this.scene.cells ? 0.96 : 1.14,
      "stroke-linecap": "round",
      opacity: 0.6,
    });
  }

  /** @param {Mark} mark @param {boolean} isCovering A badge then shrinks to a corner. */
  mark({ at, kind, text = "" }, isCovering) {
    const { shape } = BoardView;
    const node = shape("g", {
      class: `mark ${kind}`,
      "data-at": at,
      transform: `translate(${this.place(at)})`,
      "font-weight": 600,
    });
    const [dot, badge] = [BoardView.DOTS[kind], BoardView.BADGES[kind]];
    if (dot) node.append(shape("circle", { r: dot[0], fill: dot[1] }));
    else if (!badge)
      node.append(
        shape("circle", {
          r: 0.46,
          fill: "none",
          stroke: kind === "hint" ? "#1d7a45" : "#1c63b7",
          "stroke-width": 0.09,
        }),
      );
    else {
      const letters = [...text].slice(0, 5);
      const breadth = letters.reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1.7 : 1), 0);
      // Square, so that nobody takes it for a numbered stone. Only an offer is meant to look like one.
      const plate = shape("rect", {
        x: -0.45,
        y: -0.45,
        width: 0.9,
        height: 0.9,
        rx: kind === "offer" ? 0.45 : 0.16,
        fill: badge[0],
      });
      const size = Math.min(isCovering ? 0.8 : 0.46, 1.05 / Math.max(1, breadth));
      const corner = `translate(${kind === "label" ? 0.3 : -0.3},-0.3) scale(${this.scene.cells ? 0.36 : 0.55})`;
      node.append(
        shape(
          "g",
          isCovering ? { transform: corner } : {},
          plate,
          this.text(0, 0, size, badge[1], letters.join("")),
        ),
      );
    }
    return node;
  }

  drawPointer() {
    const { ghost, stones, marks } = this.scene;
    const at = this.cursor;
    if (!at) return this.pointer.replaceChildren();
    const [x, y] = this.place(at);
    const isFree = ![...stones, ...(marks ?? [])].some((thing) => thing.at === at);
    const parts = [
      ghost &&
        isFree &&
        BoardView.shape("circle", { cx: x, cy: y, r: 0.44, fill: `url(#gloss-${ghost})`, opacity: 0.4 }),
      this.byKeys &&
        BoardView.shape("rect", {
          x: x - 0.5,
          y: y - 0.5,
          width: 1,
          height: 1,
          rx: 0.15,
          fill: "none",
          stroke: "#0b3d7a",
          "stroke-width": 0.08,
        }),
    ];
    this.pointer.replaceChildren(...parts.filter((part) => part instanceof Node));
  }
}
