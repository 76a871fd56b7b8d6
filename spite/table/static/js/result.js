/** @file The end of a game: who won, why, and how the score adds up. */

import { request } from "./api.js";
import { html, showDialog, table } from "./dom.js";
import { DRAW, agentTitle, endingText, sentence } from "./words.js";

/** @param {import("./types.js").Game} game */
export function headline({ result, names }) {
  if (result.winner === DRAW) return "A draw";
  return result.winner === 0 ? "You win!" : `${agentTitle(names[1])} wins`;
}

/** @param {import("./types.js").Game} game */
export function showResult(game) {
  const { sums, scores, ending } = game.result;
  const names = ["You", agentTitle(game.names[1])];
  const points = (each) => (number) =>
    number ? [number > 1 ? html("small", {}, `${number} × ${each} = `) : "", String(number * each)] : "–";
  const rows = sums.map(({ label, each, counts }) => [label, ...counts.map(points(each))]);
  const problem = html("p.warning", { role: "alert" });
  const dealAgain = () =>
    request("games", { body: { player: game.names[0], opponent: game.opponent } }).then(
      ({ id }) => (location.hash = `game/${id}`),
      (error) => (problem.textContent = sentence(error.message)),
    );
  const next = game.daily
    ? html("a.button.primary", { href: "#menu", autofocus: true }, "Leaderboard")
    : html("button.primary", { onclick: dealAgain, autofocus: true }, "Play again");
  showDialog(
    headline(game),
    html("p", {}, ending === "forfeit" ? "You resigned." : endingText(game, names)),
    table(["", ...names], [...rows, ["Score", ...scores.map(String)]]),
    problem,
    html(
      "div.actions",
      {},
      next,
      html("a.button", { href: `#review/saved/${game.id}` }, "Review"),
      !game.daily && html("a.button", { href: "#menu" }, "Menu"),
    ),
  ).classList.add("result");
}
