/** @file What the rules let a player play, and how they let a turn end. */

/** @import { Rules } from "./public.js" */
/** @import { Discard, Node, Table } from "./types.js" */
import { ACE, distinct, KING, NO_CARD, topOf } from "./cards.js";

/** @type {(rules: Rules, node: Node, card: number) => number[]} The ranks as which it can be played, rising. */
export function ranksFor(rules, { wanted }, card) {
  if (card !== KING) return wanted.includes(card) ? [card] : [];
  return distinct(wanted).filter((rank) => rank !== ACE || rules.wild_starts);
}

/** @type {(rules: Rules) => boolean} Whether a player who holds cards can be left without a discard. */
export const limitsDiscards = (rules) => rules.discard_on !== "any" || !rules.wild_discards;

/** @type {(rules: Rules, card: number, top: number) => boolean} */
export function mayLieOn(rules, card, top) {
  if (card === KING) return rules.wild_discards;
  return rules.discard_on === "any" || [NO_CARD, card, card + 1, KING].includes(top);
}

/** @type {(table: Table, node: Node) => Discard[]} By card and then pile. One empty pile stands for all. */
export function discardsAt({ rules }, { hand, piles }) {
  const firstEmpty = piles.findIndex((cards) => cards.length === 0);
  const discards = [];
  for (const card of distinct(hand)) {
    for (let pile = 0; pile < rules.discard_piles; pile++) {
      const isTried = piles[pile].length > 0 || pile === firstEmpty;
      if (isTried && mayLieOn(rules, card, topOf(piles[pile]))) discards.push({ card, pile });
    }
  }
  return discards;
}

/** @type {(node: Node, card: number) => boolean} In the hand, or on top of a discard pile. */
export const holds = ({ hand, piles }, card) => hand.includes(card) || piles.map(topOf).includes(card);

/** @type {(table: Table, node: Node) => boolean} Whether the turn may not end before an ace is played. */
export function owesAce({ rules, me }, node) {
  if (rules.must_play !== "aces" || !node.wanted.includes(ACE)) return false;
  return (!node.paid && me.payoff_top === ACE) || holds(node, ACE);
}

/** @type {(table: Table, node: Node) => boolean} Whether somebody must draw as soon as a plan ends here. */
export function drawIsDue(table, node) {
  const { rules, rival } = table;
  if (node.hand.length === 0 || node.paid) return node.hand.length === 0;
  if (rules.refill === "turn_end" && (node.hand.length < rules.hand || discardsAt(table, node).length > 0)) {
    return true;
  }
  return rival.hand_size < (rules.refill === "turn_start" ? rules.hand : 1);
}

/** @type {(table: Table, node: Node) => number | null} 1, 0 or -1 if the mover's pass here blocks the game. */
export function resultOfBlock(table, node) {
  const { view, rules, me } = table;
  if (view.passes !== rules.players - 1 || node.plays > 0) return null;
  if (owesAce(table, node) || discardsAt(table, node).length > 0) return null;
  const fewest = Math.min(...view.players.map((player) => player.payoff_size));
  const leaders = view.players.filter((player) => player.payoff_size === fewest);
  return leaders.length > 1 ? 0 : leaders[0] === me ? 1 : -1;
}
