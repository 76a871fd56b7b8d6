/** @file The evaluation: the lead, plus what one hidden layer expects to be added to it by the end. */

/** @import { Node, Table } from "../types.js" */
import { clamp } from "../cards.js";
import { DATA } from "../data.js";
import { Inputs } from "./inputs.js";
import { leadAt } from "../table.js";

export const CARD = 1000; // The value of being one more pay-off card ahead.
const ACTIVE_MAX = 511;
const SQUARE_SHIFT = 5;
const OUTPUT_SHIFT = 11;

const { units: UNITS, digits: DIGITS, base: BASE } = DATA.network;
const DIGIT_VALUES = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code)));

/**
 * A row of weights. 0, -1, 1, -2... are numbered 0, 1, 2, 3... Each number ends in one of the first BASE
 * digits, which is its remainder by BASE. The other digits, counted from 1, spell the quotient before it.
 * @type {(text: string) => Int16Array}
 */
function decodeRow(text) {
  const row = new Int16Array(UNITS);
  for (let at = 0, unit = 0, quotient = 0; at < text.length; at++) {
    const digit = DIGIT_VALUES[text.charCodeAt(at)];
    if (digit >= BASE) {
      quotient = quotient * (DIGITS.length - BASE) + digit - BASE + 1;
    } else {
      const number = quotient * BASE + digit;
      row[unit++] = (number >> 1) ^ -(number & 1);
      quotient = 0;
    }
  }
  return row;
}

const OUTPUT = decodeRow(DATA.network.output);
const ZEROS = new Int16Array(UNITS);

/** @type {(Int16Array | null)[]} Each is decoded when it is first needed, so that loading takes no time. */
const hiddenRows = DATA.network.hidden.map(() => null);

/** @type {(rows: number[], at: number) => Int16Array} Past the last row there are zeros. */
function weightsAt(rows, at) {
  return at < rows.length ? (hiddenRows[rows[at]] ??= decodeRow(DATA.network.hidden[rows[at]])) : ZEROS;
}

/** @type {(sums: Int16Array, rows: number[]) => void} The sums wrap at 16 bits. */
function addRows(sums, rows) {
  // Most of a turn's time is spent here, and four rows at once take half as long.
  for (let at = 0; at < rows.length; at += 4) {
    const a = weightsAt(rows, at);
    const b = weightsAt(rows, at + 1);
    const c = weightsAt(rows, at + 2);
    const d = weightsAt(rows, at + 3);
    for (let unit = 0; unit < UNITS; unit++) sums[unit] += a[unit] + b[unit] + c[unit] + d[unit];
  }
}

/** @type {(sums: Int16Array) => number} */
function outputOf(sums) {
  let total = 0;
  for (let unit = 0; unit < UNITS; unit++) {
    const active = clamp(sums[unit], 0, ACTIVE_MAX);
    total += ((active * active) >> SQUARE_SHIFT) * OUTPUT[unit];
  }
  return total >> OUTPUT_SHIFT;
}

/** @type {(table: Table) => (node: Node, end: number) => number} Values are in thousandths of a card. */
export function evaluationOf(table) {
  const inputs = new Inputs(table);
  const viewSums = new Int16Array(UNITS);
  const sums = new Int16Array(UNITS);
  addRows(viewSums, inputs.ofView());
  return (node, end) => {
    sums.set(viewSums);
    addRows(sums, inputs.ofPlan(node, end));
    return CARD * leadAt(table, node) + outputOf(sums);
  };
}
