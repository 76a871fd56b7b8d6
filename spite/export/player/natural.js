/** @file Natural play: the ways to end a plan that a watching player would take for a bug. */

/** @import { Discard, Node, Table } from "./types.js" */
import { ACE, copiesOf, KING, NO_CARD, QUEEN, rankAfter, rankBefore, topOf } from "./cards.js";
import { discardsAt, holds } from "./legal.js";
import { cardsToDraw, lineTo, stockAt } from "./table.js";

const HOARD = 3; // Cards of one plain rank in a hand.

/** @type {(table: Table, node: Node) => Discard[]} Each wish narrows them, unless it leaves none. */
export function naturalDiscards(table, node) {
  /** @type {((card: number) => boolean)[]} */
  const wishes = [
    (card) => card !== KING,
    (card) => card !== ACE || !node.wanted.includes(ACE),
    (card) => !node.wanted.includes(card),
    (card) => card !== KING && copiesOf(node.hand, card) >= HOARD,
  ];
  let discards = discardsAt(table, node);
  for (const isWished of wishes) {
    const wished = discards.filter(({ card }) => isWished(card));
    if (wished.length > 0) discards = wished;
  }
  return discards;
}

/** @type {(table: Table, node: Node) => number} The held card that makes it odd to end the turn, or no card. */
export function overdueRank(table, node) {
  const [mine, theirs] = [table.me.payoff_top, table.rival.payoff_top];
  /** @type {(rank: number) => boolean} */
  const isPlayable = (rank) => node.wanted.includes(rank) && holds(node, rank);
  if (mine !== KING && isPlayable(rankBefore(mine))) return rankBefore(mine);
  if (!isPlayable(ACE)) return NO_CARD;
  // In an empty centre, the ace would let a 2 or a king follow.
  const isEmpty = node.wanted.every((rank) => rank === ACE);
  if (isEmpty && (mine === KING || (theirs !== ACE + 1 && theirs !== KING))) return ACE;
  const isLeftWithAces = naturalDiscards(table, node)[0]?.card === ACE || copiesOf(node.hand, ACE) >= HOARD;
  return isLeftWithAces ? ACE : NO_CARD;
}

/**
 * Whether the plays from `start` to a node spend a king for no gain that a player could see. A king gains if
 * the plan goes on from it or it takes the place of the next player's pay-off card, if it helps to empty the
 * hand, or if it finishes a stack that the stock needs.
 * @type {(table: Table, start: Node, node: Node) => boolean}
 */
export function wastesKing(table, start, node) {
  const gaining = [table.rival.payoff_top, cardsToDraw(table) < QUEEN ? QUEEN : NO_CARD];
  const line = lineTo(node).slice(start.plays);
  const emptiesHand = node.hand.length === 0 && stockAt(table, node) > 0;
  return line.some(({ piles, source, rank }, at) => {
    const before = line[at - 1] ?? start;
    const isFromPile = before.piles.some((cards, pile) => cards !== piles[pile] && topOf(cards) === KING);
    const isKing = isFromPile || (source === `H${KING}` && !emptiesHand);
    const goesOn = line.slice(at + 1).some((later) => later.rank === rankAfter(rank));
    return isKing && !gaining.includes(rank) && !goesOn;
  });
}
