/** @file The evaluation: the lead, plus what one hidden layer expects to be added to it by the end. */

/** @import { Node, Table } from "../types.js" */
import { clamp } from "../cards.js";
import { HIDDEN, HIDDEN_STEP, OUTPUT } from "../data.js";
import { CARD, leadAt } from "../table.js";
import { Inputs } from "./inputs.js";
import { decodeWeights } from "./weights.js";

const ACTIVE_MAX = 511;
const SQUARE_SHIFT = 5;
const OUTPUT_SHIFT = 11;

const loadHidden = () => decodeWeights(HIDDEN).map((weight) => weight * HIDDEN_STEP);
const HIDDEN_WEIGHTS = /* @__PURE__ */ loadHidden();

/** @type {(sums: Int16Array, rows: number[]) => Int16Array} The sums wrap at 16 bits. */
function addRows(sums, rows) {
  const units = sums.length;
  for (const row of rows) {
    for (let unit = 0; unit < units; unit++) sums[unit] += HIDDEN_WEIGHTS[row * units + unit];
  }
  return sums;
}

/** @type {(sums: Int16Array) => number} */
function outputOf(sums) {
  let total = 0;
  for (let unit = 0; unit < sums.length; unit++) {
    const active = clamp(sums[unit], 0, ACTIVE_MAX);
    total += ((active * active) >> SQUARE_SHIFT) * OUTPUT[unit];
  }
  return total >> OUTPUT_SHIFT;
}

/** @type {(table: Table) => (node: Node, end: number) => number} Values are in thousandths of a card. */
export function evaluationOf(table) {
  const inputs = new Inputs(table);
  const viewSums = addRows(new Int16Array(OUTPUT.length), inputs.ofView());
  const sums = new Int16Array(OUTPUT.length);
  return (node, end) => {
    sums.set(viewSums);
    return CARD * leadAt(table, node) + outputOf(addRows(sums, inputs.ofPlan(node, end)));
  };
}
