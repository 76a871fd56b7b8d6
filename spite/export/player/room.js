/** @file What it is worth to be able to discard, under `discard_on: "descending"`. No evaluation knows. */

/** @import { Rules } from "./public.js" */
/** @import { Node } from "./types.js" */
import { ACE, distinct, QUEEN, topOf } from "./cards.js";
import { mayLieOn } from "./legal.js";

const RANK_TAKEN = 80;
const FREE_PILE = 300;
const DISCARD_IN_HAND = 200;
const DISCARDS_COUNTED = 2;
const CARD_TO_DRAW = 100;
const USUAL_ROOM = 1000;

/** @type {(rules: Rules, node: Node) => number} */
export function roomValue(rules, { hand, piles }) {
  if (rules.discard_on !== "descending") return 0;
  const ranks = Array.from({ length: QUEEN }, (_, below) => ACE + below);
  const byPile = piles
    .slice(0, rules.discard_piles)
    .map((cards) => ranks.filter((rank) => mayLieOn(rules, rank, topOf(cards))));
  const taken = new Set(byPile.flat());
  return (
    RANK_TAKEN * taken.size +
    FREE_PILE * byPile.filter((each) => each.length === QUEEN).length +
    DISCARD_IN_HAND * Math.min(distinct(hand).filter((card) => taken.has(card)).length, DISCARDS_COUNTED) +
    CARD_TO_DRAW * (rules.hand - hand.length) -
    USUAL_ROOM
  );
}
