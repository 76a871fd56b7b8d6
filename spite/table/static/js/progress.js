/** @file A player's page: the cards lost in each game, the costliest habit, and whom to play. */

import { Slot, html, svg } from "../../../board/dom.js";
import { agentTitle, cardsLost, count, percent, sentence, waiting } from "../../../board/words.js";
import { request } from "./api.js";
import { dealer } from "./deal.js";
import { habitText } from "./report.js";

const [WIDTH, HEIGHT, LEFT, MARGIN, FOOT] = [400, 190, 28, 10, 26];
const AVERAGED = 5;

const mean = (games) => games.reduce((sum, game) => sum + game.loss, 0) / games.length;
const latest = (games) => (games > 1 ? `${games} games` : "game");
const day = (game) => new Date(game.updated).toLocaleDateString([], { dateStyle: "medium" });

/** @type {import("./main.js").Screen} */
export async function progressScreen(main, signal, name) {
  const player = decodeURIComponent(name);
  const status = html("p.note", { role: "status" });
  const problem = html("p.warning", { role: "alert" });
  const deal = dealer(problem, signal);
  const play = (opponent) => deal("games", { player, opponent });
  const losses = new Slot("section.box.losses", lossesSection);
  const even = new Slot("section.box.even", (suggestion) => suggestion && evenSection(suggestion, play));
  const title = html("h1", {}, html("bdi", {}, player), "'s progress");
  main.replaceChildren(html("div.lobby.progress", {}, title, even.element, problem, losses.element, status));

  async function fillIn() {
    const onWait = (state) => state !== "thinking" && (status.textContent = waiting("The judge", state));
    for (let page; page?.waiting !== 0;) {
      page = await request(`progress?${new URLSearchParams({ player })}`, { signal, onWait });
      even.show(page.suggestion);
      losses.show(page);
      status.textContent = page.waiting ? `Judging ${count(page.waiting, "more game")}…` : "";
    }
  }
  fillIn().catch((error) => (problem.textContent = sentence(error.message)));
  return { subtitle: "" };
}

function evenSection({ opponent, win_rate: rate, games }, play) {
  const name = agentTitle(opponent.name);
  const button = html("button.primary", { onclick: () => play(opponent.key) }, `Play ${name}`);
  const text = games
    ? `Going by your last ${latest(games)} without hints, you would win about ` +
      `${percent(rate)} against ${name}.`
    : `${name} is even for a casual player. This follows your results once you have played the levels.`;
  return [html("div.heading", {}, html("h2", {}, "An even game"), button), html("p", {}, text)];
}

function lossesSection({ games, habit }) {
  const heading = html("h2", {}, "Cards lost per game");
  if (!games.length) return [heading, html("p.empty", {}, "No game has been played to its end yet.")];
  const recent = games.slice(-AVERAGED);
  const note =
    "Each dot is a game, and opens its review. It shows the pay-off cards that your mistakes cost, " +
    `and is hollow if you took hints. The line is the mean of ${AVERAGED} games. ` +
    "Taller piles make longer games, with more to lose.";
  return [
    heading,
    html(
      "p",
      {},
      `In your last ${latest(recent.length)} you lost ${cardsLost(mean(recent))}${recent.length > 1 ? " a game" : ""}.`,
      habit && [" Over all that are shown, your costliest habit is ", habitText(habit), "."],
    ),
    graph(games),
    html("p.note", {}, note),
  ];
}

function graph(games) {
  const top = 2 * Math.ceil(Math.max(1, ...games.map((game) => game.loss)) / 2);
  const x = (index) => LEFT + ((index + 0.5) / games.length) * (WIDTH - LEFT - MARGIN);
  const y = (loss) => HEIGHT - FOOT - (Math.max(loss, 0) / top) * (HEIGHT - FOOT - MARGIN);
  const grid = [0, top / 2, top].map((loss) => [
    svg("line", { class: "grid", x1: LEFT, x2: WIDTH - MARGIN, y1: y(loss), y2: y(loss) }),
    svg("text", { x: LEFT - 5, y: y(loss) }, String(loss)),
  ]);
  const dates = [
    svg("text", { class: "first", x: LEFT, y: HEIGHT - MARGIN }, day(games[0])),
    svg("text", { x: WIDTH - MARGIN, y: HEIGHT - MARGIN }, day(games.at(-1))),
  ];
  const means = games.map((_, index) => mean(games.slice(Math.max(index + 1 - AVERAGED, 0), index + 1)));
  const trend = svg("polyline", { points: means.map((loss, index) => `${x(index)},${y(loss)}`).join(" ") });
  const dots = games.map((game, index) =>
    svg(
      "a",
      { href: `#review/saved/${game.id}` },
      svg("title", {}, `${day(game)}, against ${agentTitle(game.opponent)}: ${cardsLost(game.loss)}`),
      svg("circle", { class: game.hints ? "hinted" : null, cx: x(index), cy: y(game.loss), r: 4 }),
    ),
  );
  return svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, grid, dates, trend, dots);
}
