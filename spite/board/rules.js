/** @file The rules of the game at hand, and the controls, in words. */

import { PAYOFF_KEY, PILE_KEYS, STACK_KEYS } from "./board.js";
import { html, showDialog, table } from "./dom.js";
import { count, listed } from "./words.js";

const RECYCLE = {
  shuffle: "is shuffled into the stock",
  bottom: "is shuffled and put under the stock",
  when_empty: "is set aside until the stock needs it",
};
const STOCK_OUT = {
  fewest: "If a draw is due and the stock is empty, the fewest pay-off cards left wins.",
  draw: "If a draw is due and the stock is empty, the game is drawn.",
  play_on:
    "If there is nothing to draw, play goes on, and an empty hand may pass. " +
    "Once everyone has passed without playing, the fewest pay-off cards left wins.",
};
const FIRST = { high_card: "The higher pay-off card starts.", seat_0: "The player at the bottom starts." };
const REFILL = {
  turn_start: (cards) => `up to ${cards} at the start of your turn.`,
  turn_end: (cards) => `up to ${cards} right after your turn, not at its start.`,
  when_empty: (cards) => `${cards} only when your hand is empty.`,
};
const DISCARD_ON = {
  any: "on any of your discard piles.",
  descending:
    "on an empty discard pile of yours, on its own rank, or on the rank one higher. Anything goes on a king.",
};
const NAMED_SCORING = { classic: [5, 100, 10], skipbo: [0, 25, 5] };

/** The points for each pay-off card played, for winning, and for each card left to the loser. */
export const scoring = (rules) => NAMED_SCORING[rules.scoring] ?? rules.scoring;

function scoringText(rules) {
  const [played, win, left] = scoring(rules);
  const parts = [
    played && `${played} for each pay-off card played`,
    win && `${win} for winning`,
    left && `${left} for each card left to the loser if you win`,
  ].filter(Boolean);
  return parts.length ? `You score ${listed(parts)}.` : "There are no points.";
}

/** The rules that only some games have. @param {import("./types.js").Rules} rules */
function houseRules({
  discard_on: discardOn,
  wild_discards: wildDiscards,
  must_play: mustPlay,
  payoff_pack: pack,
}) {
  return [
    !wildDiscards && "A king may not be discarded.",
    wildDiscards && discardOn === "descending" && "A king may be discarded on any card.",
    (!wildDiscards || discardOn !== "any") &&
      "If no card may be discarded, you pass instead. Once both players have passed without playing, the game " +
        "is blocked, and the fewest pay-off cards left wins.",
    mustPlay === "aces" &&
      "You may not end your turn while a centre space is free and you have an ace in your hand or on top of a pile.",
    pack && "The pay-off piles are dealt from a pack of their own.",
  ].filter(Boolean);
}

const keys = (letters) => [...letters].map((letter) => html("kbd", {}, letter.toUpperCase()));
const step = (verb, text) => html("li", {}, html("b", {}, verb), ` ${text}`);

/**
 * @param {import("./types.js").Rules} rules
 * @param {[string, string][]} [pageKeys] What the page's own keys do, and those keys.
 */
export function showRules(rules, pageKeys = []) {
  const kings = rules.wild_starts ? "and may start a stack" : "but cannot start a stack";
  showDialog(
    "How to play",
    html(
      "p",
      {},
      "Be the first to play every card of your ",
      html("b", {}, "pay-off pile"),
      `. ${FIRST[rules.first]}`,
    ),
    html(
      "ol",
      {},
      step("Draw", `${REFILL[rules.refill](count(rules.hand, "card"))} This is done for you.`),
      step(
        "Play",
        "as many cards as you like to the centre stacks: from your hand, your pay-off pile or the top of your " +
          "discard piles. Play out your whole hand, and you draw a new one and go on.",
      ),
      step("Discard", `one card from your hand ${DISCARD_ON[rules.discard_on]} That ends your turn.`),
    ),
    html(
      "ul",
      {},
      [
        `A stack starts with an ace and rises one rank at a time. At the queen it ${RECYCLE[rules.recycle]}.`,
        `A king is wild, ${kings}. Suits never matter.`,
        "A pay-off card or a discard can only go to the centre.",
        ...houseRules(rules),
        STOCK_OUT[rules.stock_out],
        scoringText(rules),
      ].map((text) => html("li", {}, text)),
    ),
    html("h3", {}, "Controls"),
    html(
      "p",
      {},
      "Click or tap a card and then a place, or drag it there. To discard on other cards, choose the pile twice. " +
        "You may take back any move that showed you no new card, and a discard until the computer moves. " +
        "With a keyboard, use the arrow keys and Enter, or:",
    ),
    table(
      ["Place", "Key"],
      [
        ["Cards in your hand", keys("123456789".slice(0, rules.hand))],
        ["Your pay-off pile", keys(PAYOFF_KEY)],
        ["Your discard piles", keys(PILE_KEYS.slice(0, rules.discard_piles))],
        ["Centre stacks", keys(STACK_KEYS.slice(0, rules.centre_stacks))],
        ["Take back, last turn, rules, put the card back", [...keys("zl?"), html("kbd", {}, "Esc")]],
        ...pageKeys.map(([meaning, letters]) => [meaning, keys(letters)]),
      ],
    ),
  ).classList.add("rules");
}
