/** @file The menu: unfinished games, the levels, the daily deal, the player's record and their results. */

import { html, table } from "../../board/dom.js";
import { tile } from "../../board/tile.js";
import { HUMAN, agentTitle, count } from "../../board/words.js";
import { outcomeOf } from "./results.js";
import { LEVEL_NAMES, MIDDLE_LEVEL, dailyDeal, savedGames, startChosen, startHidden } from "./saved.js";
import { resultsSection } from "./sharing.js";

export function openGame(id) {
  location.hash = `game/${id}`;
}

/** @param {import("./saved.js").Saved} saved */
export const titleOf = ({ chosenBy, level }) =>
  ({ player: agentTitle(level), daily: "Daily deal", page: "Surprise level" })[chosenBy];

export function menu() {
  const games = savedGames();
  const unfinished = games.filter((saved) => !saved.result).reverse();
  const box = (children) => html("section.box", {}, children);
  const tiles = LEVEL_NAMES.map((name) =>
    tile(name, `Piles of ${SpiteLevels.levels[name].rules.payoff}`, () => openGame(startChosen(name))),
  );
  if (tiles.length > 1) tiles.unshift(tile("Surprise", "Named later", () => openGame(startHidden())));
  return html(
    "div.lobby",
    {},
    unfinished.length > 0 && html("div.unfinished", {}, unfinished.map(linkTo)),
    html("h1", {}, "Choose your opponent"),
    html(
      "p.note",
      {},
      "Be the first to play all the cards of your pay-off pile. If the game is new to you, see Rules.",
    ),
    html("div.opponents", {}, tiles),
    html(
      "div.standings",
      {},
      html("div", {}, box(dailySection()), box(recordSection(games))),
      html("div", {}, box(resultsSection())),
    ),
  );
}

const linkTo = (saved, index) =>
  html(
    index ? "a.button" : "a.button.primary",
    { href: `#game/${saved.id}` },
    index ? "Go on" : "Back to your game",
    html("small", {}, `${titleOf(saved)}, ${count(saved.moves.length, "move")}`),
  );

function dailySection() {
  const { date, saved } = dailyDeal();
  const label = !saved ? "Play today's deal" : saved.result ? "See your result" : "Go on";
  const onclick = () => openGame(dailyDeal().start()); // Midnight may have passed.
  return [
    html("div.heading", {}, html("h2", {}, "Daily deal"), html("button.primary", { onclick }, label)),
    html(
      "p.note",
      {},
      `${date} (UTC): the same cards for everyone, against ${agentTitle(MIDDLE_LEVEL)}. You have one try.`,
    ),
  ];
}

function recordSection(games) {
  const rows = LEVEL_NAMES.flatMap((name) => {
    const ended = games.filter((saved) => saved.level === name && saved.result);
    const tally = (...outcomes) => ended.filter((saved) => outcomes.includes(outcomeOf(saved))).length;
    const best = Math.max(...ended.map((saved) => saved.result.scores[HUMAN]));
    return ended.length ? [[agentTitle(name), tally("win"), tally("draw"), tally("loss", "quit"), best]] : [];
  });
  return [
    html("h2", {}, "Your record"),
    rows.length
      ? table(["Against", "Won", "Drawn", "Lost", "Best score"], rows)
      : html("p.empty", {}, "No finished game yet."),
  ];
}
