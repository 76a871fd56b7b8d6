/**
 * @file Exact answers about a last pay-off card, outside the search's budget and handicaps.
 * These searches go depth first, and on past a new hand, since the cards in sight stay playable.
 */

/** @import { Node, Table } from "./types.js" */
import { ACE, copiesOf } from "./cards.js";
import { owesAce } from "./legal.js";
import { drawFails, endAt, startOf, TURN_OVER } from "./table.js";
import { Tree } from "./tree.js";

const MAX_PROOF_NODES = 65536;

/** @type {(tree: Tree, isGoal: (node: Node) => boolean, isDeadEnd: (node: Node) => boolean) => Node | null} */
function depthFirst(tree, isGoal, isDeadEnd) {
  const waiting = [...tree.nodes];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (isGoal(node)) return node;
    if (isDeadEnd(node)) continue;
    const first = tree.nodes.length;
    tree.growByPayoff(node, MAX_PROOF_NODES);
    tree.growByOthers(node, MAX_PROOF_NODES);
    waiting.push(...tree.nodes.slice(first).reverse());
  }
  return null;
}

export class Prover {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    /** @type {Map<string, boolean>} The answers of `rivalCanFinish`, by the ranks wanted. */
    this.threats = new Map();
  }

  /** @type {(start: Node) => Node | null} A node at which the mover has played the pay-off card. */
  findPayoff(start) {
    return this.find(start, (node) => node.paid);
  }

  /** @type {(start: Node) => Node | null} A node where the turn can end without letting the rival finish. */
  findSafety(start) {
    return this.find(start, (node) => !drawFails(this.table, node) && this.isSafeEnd(node));
  }

  /** @type {(node: Node) => boolean} */
  isSafeEnd(node) {
    const { table } = this;
    if (owesAce(table, node)) return false;
    // Cards that came to light on the way may be aces, which then have to fill the free spaces.
    const free = copiesOf(node.wanted, ACE);
    const mostAces = table.rules.must_play === "aces" && endAt(table, node) !== TURN_OVER ? free : 0;
    for (let aces = 0; aces <= mostAces; aces++) {
      const wanted = node.wanted.map((rank, at) => (free - aces <= at && at < free ? ACE + 1 : rank));
      if (this.rivalCanFinish(wanted)) return false;
    }
    return true;
  }

  /** @type {(start: Node, isGoal: (node: Node) => boolean) => Node | null} */
  find(start, isGoal) {
    const { table } = this;
    return depthFirst(new Tree(table.rules, table.me.payoff_top, start), isGoal, (node) =>
      drawFails(table, node),
    );
  }

  /** @type {(wanted: number[]) => boolean} Whether the rival's discards alone reach their pay-off card. */
  rivalCanFinish(wanted) {
    const { rules, rival } = this.table;
    const key = wanted.join();
    let canFinish = this.threats.get(key);
    if (canFinish === undefined) {
      const tree = new Tree(rules, rival.payoff_top, startOf(rival, [], wanted));
      canFinish =
        depthFirst(
          tree,
          (node) => node.paid,
          () => false,
        ) !== null;
      this.threats.set(key, canFinish);
    }
    return canFinish;
  }
}
