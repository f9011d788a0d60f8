// @ts-check
// A record's variations. The record stays as it was read, and the edits lie beside it. So a library of any size
// opens at once, and keeping a change costs only as much as the edits.

import { Part } from "./storage.js";

/**
 * @typedef {Omit<StoredRecord, "nodes">} Header
 * @typedef {Partial<StoredNode> & { children?: number[] }} NodeEdit
 *
 * @typedef {object} Edits
 * @property {Partial<Header>} header
 * @property {Record<number, NodeEdit>} nodes A new node's number follows those of the record.
 * @property {number} added How many nodes are new.
 * @property {number | null} [end] The game's last node, if what follows it is only analysis.
 */

export const ROOT = 0;
const NO_RESULT = { result: null, how: null, cause: null, times: null };

export class Tree {
  /** The record's own links, in which 0 stands for none. */
  #firstChild;
  #nextSibling;

  /** @param {Part<StoredRecord>} base @param {Edits} [edits] */
  constructor(base, edits = { header: {}, nodes: {}, added: 0 }) {
    this.base = base;
    this.edits = edits;
    const { nodes, result } = base.value;
    this.#firstChild = new Int32Array(nodes.length);
    this.#nextSibling = new Int32Array(nodes.length);
    for (let node = nodes.length - 1; node > ROOT; node -= 1) {
      const parent = nodes[node].parent ?? ROOT;
      this.#nextSibling[node] = this.#firstChild[parent];
      this.#firstChild[parent] = node;
    }
    if (edits.end === undefined) edits.end = result ? this.lineEnd(ROOT) : null;
  }

  /** @param {Board} board @param {string} [steps] Those of the root. */
  static blank(board, steps = "") {
    return new Tree(new Part(/** @type {StoredRecord} */ ({ board, nodes: [{ steps }] })));
  }

  /** @returns {Header} */
  get header() {
    return { ...this.base.value, ...this.edits.header };
  }

  /** The number of the next new node. */
  get size() {
    return this.base.value.nodes.length + this.edits.added;
  }

  get isEdited() {
    return Object.keys(this.edits.nodes).length + Object.keys(this.edits.header).length > 0;
  }

  /** @param {number} node */
  at(node) {
    const {
      parent,
      steps = "",
      comment = "",
      labels = [],
      properties = [],
    } = { ...this.base.value.nodes[node], ...this.edits.nodes[node] };
    return { parent: parent ?? null, steps, comment, labels, properties };
  }

  /** @param {number} node */
  children(node) {
    const edited = this.edits.nodes[node]?.children;
    if (edited) return edited;
    const children = [];
    for (let child = this.#firstChild[node]; child; child = this.#nextSibling[child]) children.push(child);
    return children;
  }

  /** @param {number} node */
  isNew(node) {
    return node >= this.base.value.nodes.length;
  }

  /** Whether it has no notes and nothing after it. @param {number} node */
  isBare(node) {
    const { comment, labels, properties } = this.at(node);
    return !comment && !labels.length && !properties.length && !this.children(node).length;
  }

  /** The nodes from the root to `node`. @param {number} node */
  path(node) {
    const path = [];
    for (let /** @type {number | null} */ at = node; at != null; at = this.at(at).parent) path.push(at);
    return path.reverse();
  }

  /** False once it has been removed. @param {number} node */
  has(node) {
    return this.path(node).every(
      (at, depth, path) => depth === 0 || this.children(path[depth - 1]).includes(at),
    );
  }

  /** @param {number} node */
  isMain(node) {
    return this.path(node).every(
      (at, depth, path) => depth === 0 || this.children(path[depth - 1])[0] === at,
    );
  }

  /** Where the first children lead from `node`. @param {number} node */
  lineEnd(node) {
    for (let [next] = this.children(node); next; [next] = this.children(node)) node = next;
    return node;
  }

  get gameEnd() {
    return this.edits.end ?? this.lineEnd(ROOT);
  }

  /** The steps of each node from the root to `node`. @param {number} node */
  stepsTo(node) {
    return this.path(node).map((at) => this.at(at).steps);
  }

  /** The path that follows the most of `steps`, which are as `stepsTo` gives them. @param {string[]} steps */
  follow(steps) {
    let reached = [ROOT];
    for (const step of steps.slice(1)) {
      const next = reached
        .flatMap((node) => this.children(node))
        .filter((node) => this.at(node).steps === step);
      if (!next.length) break;
      reached = next;
    }
    return this.path(reached[0]);
  }

  /** @param {number} node @param {NodeEdit} edit */
  edit(node, edit) {
    this.edits.nodes[node] = { ...this.edits.nodes[node], ...edit };
  }

  /** The child of `parent` that has these `steps`, which is made if there is none. @param {number} parent @param {string} steps */
  add(parent, steps) {
    const children = this.children(parent);
    const known = children.find((child) => this.at(child).steps === steps);
    if (known) return known;
    const node = this.size;
    this.edits.added += 1;
    this.edit(node, { parent, steps });
    this.edit(parent, { children: [...children, node] });
    return node;
  }

  /** Removes `node` with all that follows it. @param {number} node */
  remove(node) {
    if (this.path(this.gameEnd).includes(node)) this.#forgetGame();
    const parent = this.at(node).parent ?? ROOT;
    this.edit(parent, { children: this.children(parent).filter((child) => child !== node) });
  }

  /** Makes the line through `node` the main one, and the game. @param {number} node */
  promote(node) {
    if (!this.path(this.gameEnd).includes(node)) this.#forgetGame();
    const path = this.path(node);
    for (const [depth, child] of path.slice(1).entries()) {
      const children = this.children(path[depth]);
      if (children[0] !== child)
        this.edit(path[depth], { children: [child, ...children.filter((other) => other !== child)] });
    }
  }

  /** The result and the times were those of a line that is no longer the game. */
  #forgetGame() {
    Object.assign(this.edits.header, NO_RESULT);
    this.edits.end = null;
  }

  /** The record with its edits. @returns {StoredRecord} */
  record() {
    /** @type {StoredNode[]} */
    const nodes = [];
    /** @type {[node: number, parent: number | undefined][]} */
    const pending = [[ROOT, undefined]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, parent] = next;
      const { steps, comment, labels, properties } = this.at(node);
      const children = this.children(node);
      const place = nodes.length;
      nodes.push({
        parent,
        steps,
        ...(comment && { comment }),
        ...(labels.length > 0 && { labels }),
        ...(properties.length > 0 && { properties }),
      });
      // A file's game is its main line, so an empty node ends that before the analysis.
      if (node === this.edits.end && children.length) nodes.push({ parent: place, steps: "" });
      for (const child of children.toReversed()) pending.push([child, place]);
    }
    return { ...this.header, nodes };
  }
}
