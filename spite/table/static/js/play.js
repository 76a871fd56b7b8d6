/** @file A saved game on the board, with the server as its host. */

import { html } from "../../../board/dom.js";
import { Play } from "../../../board/play.js";
import { showResult } from "../../../board/result.js";
import { HUMAN, agentTitle } from "../../../board/words.js";
import { request } from "./api.js";
import { dealer } from "./deal.js";

/** @type {import("./main.js").Screen} */
export async function playScreen(main, signal, id) {
  const post = (action, body = {}, options = {}) =>
    request(`games/${id}/${action}`, { body, signal, ...options });
  /** @type {import("../../../board/types.js").Host} */
  const host = {
    current: () => request(`games/${id}`, { signal }),
    move: ({ scene }, move, onWait) => post("moves", { at: scene.at, move }, { onWait }),
    reply: ({ scene }, onWait) => post("reply", { at: scene.at }, { onWait }),
    takeBack: ({ scene }) => post("take-back", { at: scene.at }),
    hint: ({ scene }, onWait, wanted) => post("hint", { at: scene.at }, { onWait, signal: wanted }),
    acceptChange: () => post("accept-change"),
    resign: () => post("resign"),
    drop: () => post("drop").then(() => location.replace("#menu")),
    showResult: (ended) => showResult(ended, whatNext(ended, signal)),
  };
  const game = await host.current();
  new Play(main, game, host, signal);
  const against = `${agentTitle(game.names[1])} · piles of ${game.rules.payoff}`;
  return { rules: game.rules, subtitle: game.daily ? `Daily deal ${game.daily} · ${against}` : against };
}

/** @param {import("../../../board/types.js").Game} game */
function whatNext(game, signal) {
  const problem = html("p.warning", { role: "alert" });
  const deal = dealer(problem, signal);
  const onclick = () => deal("games", { player: game.names[HUMAN], opponent: game.opponent });
  const canPlayAgain = game.opponent && !game.daily;
  const next = canPlayAgain
    ? html("button.primary", { onclick, autofocus: true }, "Play again")
    : html("a.button.primary", { href: "#menu", autofocus: true }, game.daily ? "Leaderboard" : "Menu");
  return [
    game.daily && !game.counts && html("p.note", {}, "This try does not count for the leaderboard."),
    problem,
    html(
      "div.actions",
      {},
      next,
      html("a.button", { href: `#review/saved/${game.id}` }, "Review"),
      canPlayAgain && html("a.button", { href: "#menu" }, "Menu"),
    ),
  ];
}
