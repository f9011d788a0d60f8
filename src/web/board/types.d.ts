// What the engine's results and the page's modules share. protocol/analysis.md specifies the results.

/** The fields of a request that describe a board. */
interface Board {
  game: string;
  size: string | number;
  rule?: string | null;
  opening_rule?: string | null;
  layout?: string;
  first?: string;
  start?: string | null;
  max_plies?: number | null;
}

interface Due {
  player: string;
  swap: boolean;
  defer: boolean;
  declare: number | null;
  reach: number | null;
  offers: number;
  stone_at: string[];
  offer_at: string[];
  choose_at: string[];
}

interface Position {
  rule: string;
  size: string;
  to_move: string;
  stones: Stone[];
  moves: number;
  last: string | null;
  forbidden: { point: string; foul: string; lines: string[][] }[];
  end: { cause: string; winner: string | null } | null;
  opening?: { code: string; name: string };
  position?: string;
  legal?: string[];
  race?: Record<string, { moves: number; row?: number; column?: string } | null>;
  due?: Due | null;
  offered?: string[];
  declared?: number | null;
  swapped?: boolean;
  preparable?: boolean;
}

interface Scored {
  chance: number;
  score: number;
  win_in: number | null;
  loss_in: number | null;
}

interface SearchLine extends Scored {
  draw?: number;
  move: string;
  line: string[];
}

interface Judged {
  number: number;
  side: string;
  move: string;
  chance: number;
  best_chance: number;
  best_line: string[];
  blunder: boolean;
  best_from_book: boolean;
  missed_win: { line: string[] } | null;
  allowed_win?: { line: string[] } | null;
  tilt: { chance: number; lopsided: boolean; wrong_colour: string | null } | null;
  race?: (number | null)[];
}

interface StoredNode {
  parent?: number;
  steps: string;
  comment?: string;
  labels?: [string, string][];
  properties?: [string, string][];
}

/** Beside these it has fields that the page only carries along. */
interface StoredRecord {
  board: Board;
  nodes: StoredNode[];
  players?: string[];
  result?: string | null;
  imposed?: number;
}

/** One of the page's tabs. */
interface Mode {
  /** Takes the board, and returns its panel. */
  enter(): HTMLElement;
  leave(): void;
}
