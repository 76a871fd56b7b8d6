// There is no data.js: the export writes DATA in its place.

import type { Level } from "./public.js";

export const DATA: {
  /** Of the exported file. */
  first_line: string;
  format: number;
  reference: string;
  provenance: { version: string; seed: number; games: number };
  /** Pairs, since `__proto__` as the key of an object literal would not be data. */
  levels: [string, Level][];
  /** By `[card][the card that it covers]`. */
  discard_costs: number[][];
  network: { units: number; digits: string; base: number; output: string; hidden: string[] };
};
