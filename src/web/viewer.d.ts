// What viewer.js gives the scripts that follow it in a page.

declare const data: any;
declare const COLORS: string[];

type Attributes = Record<string, unknown>;

declare function fill<T extends Element>(node: T, attributes: Attributes, children: unknown[]): T;
declare function html<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes, ...children: unknown[]): HTMLElementTagNameMap[K];
declare function svg(tag: string, attributes: Attributes, ...children: unknown[]): SVGElement;
declare function signed(number: number | null): string;
declare function table(headings: string[], rows: HTMLElement[]): HTMLElement;
declare function choice(cells: unknown[], chosen: boolean, choose: () => void): HTMLElement;

declare function chart(options: {
  width: number;
  height: number;
  last: number;
  range: [number, number];
  ticks: number[];
  format: (value: number) => string;
  series: (number | null)[][][];
  label: string;
}): { node: SVGElement; x(at: number): number; y(value: number): number; under(event: MouseEvent): number };

declare class Viewer {
  constructor(onStep: (ply: number) => void);
  node: HTMLElement;
  show(board: unknown, moves: { name: string; side: number }[], ply: number): void;
  go(ply: number): void;
}
