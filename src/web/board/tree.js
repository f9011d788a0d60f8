// @ts-check
// A record's variations.

export class TreeNode {
  /** @type {TreeNode[]} */
  children = [];

  /** @param {TreeNode | null} parent @param {StoredNode} stored */
  constructor(parent, { steps, comment = "", labels = [], properties = [] }) {
    this.parent = parent;
    this.steps = steps;
    this.comment = comment;
    this.labels = labels;
    this.properties = properties;
    parent?.children.push(this);
  }

  /** The move that it makes, if it makes one. */
  get move() {
    return this.steps.split(" ").find((word) => /^([a-z]\d+(-[a-z]\d+)?|pass)$/.test(word));
  }

  /** The nodes from the root to here. */
  path() {
    const path = [];
    for (let /** @type {TreeNode | null} */ node = this; node; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** The steps from the start to here. */
  history() {
    return this.path().map((node) => node.steps).filter(Boolean);
  }

  /** The path, and the main line after it. */
  line() {
    const line = this.path();
    for (let node = this.children[0]; node; node = node.children[0]) line.push(node);
    return line;
  }
}

export class Tree {
  /** @param {StoredRecord} record */
  constructor({ nodes, ...header }) {
    this.header = header;
    /** @type {TreeNode[]} */
    const made = [];
    for (const node of nodes) made.push(new TreeNode(node.parent == null ? null : made[node.parent], node));
    this.root = made[0];
  }

  /** @param {Board} board @param {string[]} steps @param {Partial<StoredRecord>} [header] */
  static ofLine(board, steps, header = {}) {
    return new Tree({ ...header, board, nodes: [{ steps: "" }, ...steps.map((step, parent) => ({ parent, steps: step }))] });
  }

  /** @returns {StoredRecord} */
  stored() {
    /** @type {StoredNode[]} */
    const nodes = [];
    /** @type {[TreeNode, number | undefined][]} */
    const pending = [[this.root, undefined]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [{ steps, comment, labels, properties, children }, parent] = next;
      for (const child of children.toReversed()) pending.push([child, nodes.length]);
      nodes.push({ parent, steps, comment: comment || undefined, labels: labels.length ? labels : undefined, properties: properties.length ? properties : undefined });
    }
    return { ...this.header, nodes };
  }
}
