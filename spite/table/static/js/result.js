/** @file The end of a game: who won, why, and how the score adds up. */

import { dealer } from "./deal.js";
import { html, showDialog, table } from "./dom.js";
import { DRAW, HUMAN, agentTitle, endingText } from "./words.js";

/** @param {import("./types.js").Game} game */
export function headline({ result, names }) {
  if (result.winner === DRAW) return "A draw";
  return result.winner === HUMAN ? "You win!" : `${agentTitle(names[1])} wins`;
}

/** @param {import("./types.js").Game} game */
export function showResult(game, signal) {
  const { sums, scores, ending } = game.result;
  const names = [game.names[HUMAN], agentTitle(game.names[1])];
  const points = (each) => (number) =>
    number ? [number > 1 ? html("small", {}, `${number} × ${each} = `) : "", String(number * each)] : "–";
  const rows = sums.map(({ label, each, counts }) => [label, ...counts.map(points(each))]);
  const problem = html("p.warning", { role: "alert" });
  const deal = dealer(problem, signal);
  const onclick = () => deal("games", { player: game.names[HUMAN], opponent: game.opponent });
  const canPlayAgain = game.offered && !game.daily;
  const next = canPlayAgain
    ? html("button.primary", { onclick, autofocus: true }, "Play again")
    : html("a.button.primary", { href: "#menu", autofocus: true }, game.daily ? "Leaderboard" : "Menu");
  showDialog(
    headline(game),
    html("p", {}, ending === "forfeit" ? "You resigned." : endingText(game, names)),
    table(["", ...names], [...rows, ["Score", ...scores.map(String)]]),
    game.daily && !game.counts && html("p.note", {}, "This try does not count for the leaderboard."),
    problem,
    html(
      "div.actions",
      {},
      next,
      html("a.button", { href: `#review/saved/${game.id}` }, "Review"),
      canPlayAgain && html("a.button", { href: "#menu" }, "Menu"),
    ),
  ).classList.add("result");
}
