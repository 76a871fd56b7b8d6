/** @file The positions that a player can reach in a turn. Equal stacks and transpositions share a node. */

/** @import { Rules } from "./public.js" */
/** @import { Node } from "./types.js" */
import { distinct, KING, QUEEN, rankAfter, replaced, sorted, topOf, without } from "./cards.js";
import { ranksFor } from "./legal.js";

export class Tree {
  /**
   * @param {Rules} rules
   * @param {number} payoffTop
   * @param {Node} root
   */
  constructor(rules, payoffTop, root) {
    this.rules = rules;
    this.payoffTop = payoffTop;
    /** In the order in which they were found. */
    this.nodes = [root];
    /** @type {Set<string>} */
    this.known = new Set();
  }

  /** @type {(node: Node) => number[]} */
  payoffRanks(node) {
    return node.paid ? [] : ranksFor(this.rules, node, this.payoffTop);
  }

  /** @type {(node: Node, limit: number) => void} No node is added once there are `limit`. */
  growByPayoff(node, limit) {
    for (const rank of this.payoffRanks(node)) this.add({ ...childOf(node, "P", rank), paid: true }, limit);
  }

  /** @type {(node: Node, limit: number, overlooked?: boolean[]) => void} By source, and then by rank. */
  growByOthers(node, limit, overlooked = []) {
    const { hand, piles } = node;
    for (const card of distinct(hand)) {
      for (const rank of ranksFor(this.rules, node, card)) {
        // A king never stands in for a rank in the same hand: the other way round is at least as good.
        if (card === KING && hand.includes(rank)) continue;
        this.add(fromHand(node, card, rank), limit);
      }
    }
    piles.forEach((cards, pile) => {
      if (overlooked[pile]) return;
      for (const rank of ranksFor(this.rules, node, topOf(cards)))
        this.add(fromPile(node, pile, rank), limit);
    });
  }

  /** @type {(node: Node, rank: number) => void} A card that fits: from the first pile that shows it, or the hand. */
  growByHeld(node, rank) {
    const pile = node.piles.map(topOf).indexOf(rank);
    this.add(pile < 0 ? fromHand(node, rank, rank) : fromPile(node, pile, rank), Infinity);
  }

  /** @type {(node: Node, limit: number) => void} */
  add(node, limit) {
    // Only the hand varies in length, so the key is unambiguous.
    const depths = node.piles.map((cards) => cards.length);
    const key = String.fromCharCode(Number(node.paid), ...depths, ...node.wanted, ...node.hand);
    if (this.nodes.length >= limit || this.known.has(key)) return;
    this.known.add(key);
    this.nodes.push(node);
  }
}

/** @type {(node: Node, card: number, rank: number) => Node} */
const fromHand = (node, card, rank) => ({
  ...childOf(node, `H${card}`, rank),
  hand: without(node.hand, card),
});

/** @type {(node: Node, pile: number, rank: number) => Node} */
const fromPile = (node, pile, rank) => ({
  ...childOf(node, `D${pile + 1}`, rank),
  piles: replaced(node.piles, pile, node.piles[pile].slice(0, -1)),
});

/** @type {(parent: Node, source: string, rank: number) => Node} The caller takes the card from its source. */
function childOf(parent, source, rank) {
  const { hand, wanted, piles, paid, plays, finished } = parent;
  return {
    hand,
    wanted: sorted(replaced(wanted, wanted.indexOf(rank), rankAfter(rank))),
    piles,
    paid,
    plays: plays + 1,
    finished: finished + Number(rank === QUEEN),
    parent,
    source,
    rank,
  };
}
