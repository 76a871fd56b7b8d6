/** @file What networks share: inputs that select rows of weights, and the hidden layer that adds those up. */

import { clamp } from "./cards.js";
import { decodeRow } from "./weights.js";

export const UNITS = 128;
const ACTIVE_MAX = 511;
const SQUARE_SHIFT = 5;
const OUTPUT_SHIFT = 11;
const ZEROS = /* @__PURE__ */ new Int16Array(UNITS);

/** @typedef {(a: number, b?: number | boolean, c?: number | boolean) => number} RowOf */

/**
 * For each input, the row that its numbers select. A number beyond its size counts as the largest.
 * @type {<Name extends string>(shapes: Record<Name, number[]>, firstRow: number) => Record<Name, RowOf>}
 */
export function rowsFor(shapes, firstRow) {
  let next = firstRow;
  const entries = Object.entries(shapes).map(([name, [sizeA, sizeB = 1, sizeC = 1]]) => {
    const first = next;
    next += sizeA * sizeB * sizeC;
    /** @type {RowOf} */
    const rowOf = (a, b = 0, c = 0) =>
      first + (Math.min(a, sizeA - 1) * sizeB + Math.min(+b, sizeB - 1)) * sizeC + Math.min(+c, sizeC - 1);
    return [name, rowOf];
  });
  return Object.fromEntries(entries);
}

export class HiddenLayer {
  /** @param {string[]} texts Each row is decoded when it is first needed, so that loading takes no time. */
  constructor(texts) {
    this.texts = texts;
    /** @type {(Int16Array | null)[]} */
    this.decoded = texts.map(() => null);
  }

  /** @type {(rows: number[], at: number) => Int16Array} Past the last row there are zeros. */
  weightsAt(rows, at) {
    return at < rows.length ? (this.decoded[rows[at]] ??= decodeRow(this.texts[rows[at]])) : ZEROS;
  }

  /** @type {(sums: Int16Array, rows: number[]) => void} The sums wrap at 16 bits. */
  addRows(sums, rows) {
    // Most of a turn's time is spent here, and four rows at once take half as long.
    for (let at = 0; at < rows.length; at += 4) {
      const a = this.weightsAt(rows, at);
      const b = this.weightsAt(rows, at + 1);
      const c = this.weightsAt(rows, at + 2);
      const d = this.weightsAt(rows, at + 3);
      for (let unit = 0; unit < UNITS; unit++) sums[unit] += a[unit] + b[unit] + c[unit] + d[unit];
    }
  }
}

/** @type {(sums: Int16Array, weights: Int16Array) => number} */
export function outputOf(sums, weights) {
  let total = 0;
  for (let unit = 0; unit < UNITS; unit++) {
    const active = clamp(sums[unit], 0, ACTIVE_MAX);
    total += ((active * active) >> SQUARE_SHIFT) * weights[unit];
  }
  return total >> OUTPUT_SHIFT;
}
