/** @file The hand-written evaluation: the lead, plus the usual advice with a weight for each piece of it. */

/** @import { Rules } from "./public.js" */
/** @import { Node, Table } from "./types.js" */
import { ACE, copiesOf, has, KING, NO_CARD, only, QUEEN, rankBefore, setOf, sizeOf, topOf } from "./cards.js";
import { WEIGHTS } from "./data.js";
import { missingOn, runOf, stillNeeded } from "./reach.js";
import { CARD, leadAt, PAYOFF_PLAYED, TURN_OVER } from "./table.js";

const NEAR_RANKS = 3;
const PERCENT = 100;

/** @type {(name: string) => number[]} A weight by the cards lacking. The products outgrow a double. */
const decaying = (name) =>
  Array.from({ length: QUEEN + 1 }, (_, lacking) => {
    const [weight, decay, whole, times] = [WEIGHTS[name], WEIGHTS[`${name}_decay`], PERCENT, lacking].map(
      BigInt,
    );
    return Number((weight * decay ** times) / whole ** times);
  });

const REACH = /* @__PURE__ */ decaying("reach");
const BLOCK = /* @__PURE__ */ decaying("block");

/** @type {(ranks: number) => number} */
const plainRanksIn = (ranks) => sizeOf(ranks & ~only(NO_CARD) & ~only(KING));

/** @type {(card: number, covered: number) => number} */
function coveringCost(card, covered) {
  if (covered === NO_CARD) return WEIGHTS.open_pile;
  if (covered === KING) return WEIGHTS.bury_king;
  if (card === KING || card === covered) return 0;
  if (card === covered - 1) return WEIGHTS.step_down;
  if (card < covered) return WEIGHTS.gap_down + WEIGHTS.per_rank_down * (covered - card - 2);
  return WEIGHTS.bury + WEIGHTS.per_rank_up * (card - covered - 1);
}

/** @type {(pile: number[]) => number} */
function pileCost(pile) {
  const covering = pile.reduce((sum, card, at) => sum + coveringCost(card, at ? pile[at - 1] : NO_CARD), 0);
  return covering + WEIGHTS.pile_card * pile.length + WEIGHTS.discard_king * copiesOf(pile, KING);
}

/** @type {(node: Node, payoff: number) => number} The worth of the hand and the discard piles. */
function holdings({ hand, piles }, payoff) {
  const inHand = setOf(hand);
  const offered = inHand | setOf(piles.map(topOf));
  const inRuns = piles.reduce((ranks, pile) => ranks | runOf(pile), 0);
  const twins = hand.length - copiesOf(hand, KING) - plainRanksIn(inHand);
  let value = WEIGHTS.ace * Number(has(inHand, ACE)) - WEIGHTS.hand_card * hand.length - WEIGHTS.twin * twins;
  value += WEIGHTS.variety * plainRanksIn(offered) + WEIGHTS.in_runs * sizeOf(inRuns & ~offered);
  for (const pile of piles) value -= pileCost(pile);
  if (payoff === NO_CARD || payoff === KING) return value;
  for (let below = 1, rank = rankBefore(payoff); below <= NEAR_RANKS; below++, rank = rankBefore(rank)) {
    if (has(offered, rank)) value += Math.floor(WEIGHTS.near_payoff / below);
  }
  return value;
}

/** @type {(hand: number[], piles: number[][]) => number} */
const kingsAtHand = (hand, piles) => copiesOf(hand, KING) + copiesOf(piles.map(topOf), KING);

/** @type {(rules: Rules, wanted: number[], payoff: number, hand: number[], piles: number[][]) => number} */
function fewestLacking(rules, wanted, payoff, hand, piles) {
  const [inHand, kings] = [setOf(hand), kingsAtHand(hand, piles)];
  return Math.min(...wanted.map((rank) => stillNeeded(rules, missingOn(rank, payoff, inHand, piles), kings)));
}

/** @type {(table: Table) => (node: Node, end: number) => number} Values are in thousandths of a card. */
export function evaluationOf(table) {
  const { rules, me, rival } = table;
  return (node, end) => {
    const { hand, piles, wanted } = node;
    const payoff = node.paid ? NO_CARD : me.payoff_top;
    const goingOn = [0, WEIGHTS.after_payoff, WEIGHTS.new_hand][end];
    const reach = end === PAYOFF_PLAYED ? 0 : REACH[fewestLacking(rules, wanted, payoff, hand, piles)];
    const threat = BLOCK[fewestLacking(rules, wanted, rival.payoff_top, [], rival.discards)];
    const block = end === TURN_OVER ? threat : Math.floor((threat * WEIGHTS.block_early) / PERCENT);
    const kings = WEIGHTS.king * kingsAtHand(hand, piles);
    return CARD * leadAt(table, node) + goingOn + kings + holdings(node, payoff) + reach - block;
  };
}
