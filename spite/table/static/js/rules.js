/** @file The rules of the game at hand, and the controls, in words. */

import { PAYOFF_KEY, PILE_KEYS, STACK_KEYS } from "./board.js";
import { html, showDialog, table } from "./dom.js";
import { count } from "./words.js";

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
const SCORING = {
  classic:
    "You score 5 for each pay-off card played. The winner adds 100, and 10 for each card left to the loser.",
  skipbo: "The winner scores 25, and 5 for each card left to the loser.",
};

const keys = (letters) => [...letters].map((letter) => html("kbd", {}, letter.toUpperCase()));
const step = (verb, text) => html("li", {}, html("b", {}, verb), ` ${text}`);

/** @param {import("./types.js").Rules} rules */
export function showRules(rules) {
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
      step("Draw", `up to ${count(rules.hand, "card")}. This is done for you.`),
      step(
        "Play",
        "as many cards as you like to the centre stacks: from your hand, your pay-off pile or the top of your " +
          "discard piles. Play out your whole hand, and you draw a new one and go on.",
      ),
      step("Discard", "one card from your hand on any of your discard piles. That ends your turn."),
    ),
    html(
      "ul",
      {},
      [
        `A stack starts with an ace and rises one rank at a time. At the queen it ${RECYCLE[rules.recycle]}.`,
        `A king is wild, ${kings}. Suits never matter.`,
        "A pay-off card or a discard can only go to the centre.",
        STOCK_OUT[rules.stock_out],
        SCORING[rules.scoring],
      ].map((text) => html("li", {}, text)),
    ),
    html("h3", {}, "Controls"),
    html(
      "p",
      {},
      "Click or tap a card and then a place, or drag it there. Or use the arrow keys and Enter, or:",
    ),
    table(
      ["Place", "Key"],
      [
        ["Cards in your hand", keys("123456789".slice(0, rules.hand))],
        ["Your pay-off pile", keys(PAYOFF_KEY)],
        ["Your discard piles", keys(PILE_KEYS.slice(0, rules.discard_piles))],
        ["Centre stacks", keys(STACK_KEYS.slice(0, rules.centre_stacks))],
        ["Hint, rules, put the card back", [...keys("h?"), html("kbd", {}, "Esc")]],
        ["In a review: next and previous mistake, the better turn", keys("npb")],
      ],
    ),
  ).classList.add("rules");
}
