/** @file The table as the mover finds it, and the positions that playing cards in sight leads to. */

/** @import { Rules } from "./public.js" */
/** @import { CheckedView, Node, Seat, Table } from "./types.js" */
import { MAX_PILES, QUEEN, sorted } from "./cards.js";

export const CARD = 1000; // The value of being one more pay-off card ahead.

// How a plan ends. After the last two the turn goes on, with cards that nobody has seen yet.
export const TURN_OVER = 0;
export const PAYOFF_PLAYED = 1;
export const NEW_HAND = 2;

/** @type {(view: CheckedView, rules: Rules) => Table} */
export function tableOf(view, rules) {
  const me = view.players[view.seat];
  const others = view.players.filter((player) => player !== me);
  return {
    view,
    rules,
    me,
    rival: view.players[(view.seat + 1) % rules.players],
    lead: Math.min(...others.map((player) => player.payoff_size)) - me.payoff_size,
  };
}

/** @type {(player: Seat) => number[][]} Piles that the rules do not have count as empty. */
export const allPiles = (player) =>
  Array.from({ length: MAX_PILES }, (_, pile) => player.discards[pile] ?? []);

/** @type {(player: Seat, hand: number[], wanted: number[]) => Node} */
export function startOf(player, hand, wanted) {
  return {
    hand,
    wanted,
    piles: allPiles(player),
    paid: false,
    plays: 0,
    finished: 0,
    parent: null,
    source: "",
    rank: 0,
  };
}

/** @type {(table: Table) => Node} */
export const rootOf = ({ view, me }) =>
  startOf(me, view.hand, sorted(view.centre.map((stack) => stack.length + 1)));

/** @type {(table: Table) => number} */
export const cardsToDraw = ({ view }) => view.stock_size + view.set_aside.length;

/** @type {(table: Table, node: Node) => number} The cards left to draw, with the stacks finished on the way. */
export const stockAt = (table, node) => cardsToDraw(table) + QUEEN * node.finished;

/** @type {(table: Table, node: Node) => boolean} Whether the next draw that is due ends the game. */
export const stockIsOut = (table, node) => stockAt(table, node) === 0 && table.rules.stock_out !== "play_on";

/** @type {(table: Table, node: Node) => boolean} */
export const drawFails = (table, node) => node.hand.length === 0 && stockIsOut(table, node);

/** @type {(table: Table, node: Node) => number} How a plan ends that stops at this node. */
export function endAt(table, node) {
  if (node.paid) return PAYOFF_PLAYED;
  return node.hand.length === 0 && stockAt(table, node) > 0 ? NEW_HAND : TURN_OVER;
}

/** @type {(table: Table, node: Node) => boolean} Whether no card has been revealed, nor the game ended. */
export const canGoOn = (table, node) => endAt(table, node) === TURN_OVER && !drawFails(table, node);

/** @type {(table: Table, node: Node) => number} The pay-off cards ahead of the best of the others. */
export const leadAt = (table, node) => table.lead + Number(node.paid);

/** @type {(node: Node) => Node[]} The nodes after each play that leads here, in order. */
export const lineTo = (node) => (node.parent ? [...lineTo(node.parent), node] : []);
