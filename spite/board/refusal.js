/** @file Saying why a move is not among the legal ones. It explains the rules, and decides nothing. */

import { KING, cardName } from "./words.js";

const ACE = 1;

export const MUST_PLAY_ACE = "You must play your ace before you can end your turn.";

const spoken = (card) => `${card === ACE || card === 8 ? "an" : "a"} ${cardName(card)}`;

/**
 * @param {string} move A card that the mover has, and a stack or one of their discard piles.
 * @param {import("./types.js").Game} game
 */
export function whyRefused(move, { scene, rules }) {
  const [source, target] = move.split("-");
  const own = scene.players[scene.to_move];
  const pile = (name) => own.discards[Number(name[1]) - 1];
  const card =
    source === "P" ? own.payoff_top : source[0] === "H" ? Number(source.slice(1)) : pile(source).at(-1);
  if (target[0] === "C") {
    const needed = scene.centre[Number(target[1]) - 1].length + 1;
    if (card === KING) return "A king cannot start a stack.";
    return `Stack ${target[1]} needs ${spoken(needed)}, not ${spoken(card)}.`;
  }
  if (source === "P") return "A pay-off card never goes to a discard pile.";
  if (source[0] === "D") return "A discard never moves to another discard pile.";
  if (card === KING && !rules.wild_discards) return "Under these rules a king may not be discarded.";
  const top = pile(target).at(-1);
  if (rules.discard_on === "descending" && top && ![card, card + 1, KING].includes(top) && card !== KING) {
    const fitting = top === ACE ? "an ace" : `${spoken(top)} or ${spoken(top - 1)}`;
    return `Under these rules discards go down in order, so that pile takes ${fitting}, not ${spoken(card)}.`;
  }
  return MUST_PLAY_ACE;
}
