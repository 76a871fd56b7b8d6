/** @file The evaluation: the lead, plus what one hidden layer expects to be added to it by the end. */

/** @import { Node, Table } from "../types.js" */
import { LAYERS } from "../data.js";
import { HiddenLayer, outputOf, UNITS } from "../rows.js";
import { CARD, leadAt } from "../table.js";
import { decodeRow } from "../weights.js";
import { Inputs } from "./inputs.js";

const loaded = () => ({ hidden: new HiddenLayer(LAYERS.hidden), output: decodeRow(LAYERS.output[0]) });
const NETWORK = /* @__PURE__ */ loaded();

/** @type {(table: Table) => (node: Node, end: number) => number} Values are in thousandths of a card. */
export function evaluationOf(table) {
  const { hidden, output } = NETWORK;
  const inputs = new Inputs(table);
  const viewSums = new Int16Array(UNITS);
  const sums = new Int16Array(UNITS);
  hidden.addRows(viewSums, inputs.ofView());
  return (node, end) => {
    sums.set(viewSums);
    hidden.addRows(sums, inputs.ofPlan(node, end));
    return CARD * leadAt(table, node) + outputOf(sums, output);
  };
}
