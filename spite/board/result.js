/** @file The end of a game: who won, why, and how the score adds up. */

import { html, showDialog, table } from "./dom.js";
import { scoring } from "./rules.js";
import { DRAW, HUMAN, agentTitle, endingText } from "./words.js";

/** @param {import("./types.js").Game} game */
export function headline({ result, names }) {
  if (result.winner === DRAW) return "A draw";
  return result.winner === HUMAN ? "You win!" : `${agentTitle(names[1])} wins`;
}

/** The rows that add up to the scores. @param {import("./types.js").Game} game */
function sums({ result: { winner, left }, rules }) {
  const [played, win, leftToLoser] = scoring(rules);
  const cell = (number, each) =>
    number ? [number > 1 ? html("small", {}, `${number} × ${each} = `) : "", String(number * each)] : "–";
  const row = (label, each, counted) =>
    each ? [[label, ...left.map((_, seat) => cell(counted(seat), each))]] : [];
  return [
    ...row("Pay-off cards played", played, (seat) => rules.payoff - left[seat]),
    ...row("Winning", win, (seat) => Number(seat === winner)),
    ...row("Cards left to the loser", leftToLoser, (seat) => (seat === winner ? left[1 - seat] : 0)),
  ];
}

/**
 * @param {import("./types.js").Game} game
 * @param {any[]} below What the page offers next.
 */
export function showResult(game, ...below) {
  const { scores, ending } = game.result;
  const names = [game.names[HUMAN], agentTitle(game.names[1])];
  showDialog(
    headline(game),
    html("p", {}, ending === "forfeit" ? "You resigned." : endingText(game, names)),
    table(["", ...names], [...sums(game), ["Score", ...scores.map(String)]]),
    ...below,
  ).classList.add("result");
}
