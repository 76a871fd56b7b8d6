/** @file The evaluation of `expert`: the first network's hidden layer with more inputs, and outputs by rules. */

/** @import { Rules } from "../public.js" */
/** @import { Node, Table } from "../types.js" */
import { LAYERS } from "../data.js";
import { Inputs } from "../learned/inputs.js";
import { HiddenLayer, outputOf, UNITS } from "../rows.js";
import { CARD, leadAt } from "../table.js";
import { decodeRow } from "../weights.js";
import { AddedInputs } from "./inputs.js";

const KINGS_FOLLOW = 0;
const KINGS_START = 1;
const NO_KINGS = 2;
const MANY_PLAYERS = 3;

const loaded = () => ({
  hidden: new HiddenLayer([...LAYERS.hidden, ...LAYERS.added]),
  outputs: LAYERS.outputs.map(decodeRow),
  /** What a row adds to the value, past the hidden layer. */
  direct: LAYERS.direct.map(decodeRow),
});
const NETWORK = /* @__PURE__ */ loaded();

/** @type {(rules: Rules) => number} Each family of rules has outputs of its own. */
function familyOf(rules) {
  if (rules.players > 2) return MANY_PLAYERS;
  return rules.wilds === 0 ? NO_KINGS : rules.wild_starts ? KINGS_START : KINGS_FOLLOW;
}

/** @type {(table: Table) => (node: Node, end: number) => number} Values are in thousandths of a card. */
export function evaluationOf(table) {
  const family = familyOf(table.rules);
  const [first, added] = [new Inputs(table), new AddedInputs(table)];
  const [viewSums, sums] = [new Int16Array(UNITS), new Int16Array(UNITS)];
  /** @type {(sums: Int16Array, rows: number[]) => number} It returns what the rows add directly. */
  function addUp(sums, rows) {
    NETWORK.hidden.addRows(sums, rows);
    return rows.reduce((direct, row) => direct + NETWORK.direct[family][row], 0);
  }
  const viewDirect = addUp(viewSums, first.ofView().concat(added.ofView()));
  return (node, end) => {
    sums.set(viewSums);
    const direct = viewDirect + addUp(sums, first.ofPlan(node, end).concat(added.ofPlan(node, end)));
    return CARD * leadAt(table, node) + direct + outputOf(sums, NETWORK.outputs[family]);
  };
}
