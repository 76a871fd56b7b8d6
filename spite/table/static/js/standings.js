/** @file The menu's tables: the record, the leaderboard, the saved games and a tournament's games. */

import { html, table } from "./dom.js";
import { DRAW, agentTitle, count, percent } from "./words.js";

const GAMES_AT_FIRST = 6;

const named = (name) => html("bdi", {}, name);
const box = (kind, title, ...children) => html(`section.box.${kind}`, {}, html("h2", {}, title), ...children);

/** A win rate as a bar, with the target as a tick. */
function gauge(rate, target) {
  const element = html("span.gauge", { "aria-hidden": "true" }, target === null ? null : html("i"));
  element.style.setProperty("--rate", percent(rate ?? 0));
  element.style.setProperty("--target", percent(target ?? 0));
  return element;
}

export function recordSection(record) {
  const rows = record.map(({ name, rules, offered, wins, draws, losses, hinted, win_rate: rate, target }) => {
    const notes = [
      `piles of ${rules.payoff}`,
      !offered && "not on offer now",
      hinted && `${hinted} with hints`,
    ];
    return [
      [named(agentTitle(name)), html("small", {}, notes.filter(Boolean).join(", "))],
      `${wins}–${draws}–${losses}`,
      gauge(rate, target),
      rate === null ? "–" : percent(rate),
      target === null ? "–" : percent(target),
    ];
  });
  return box(
    "record",
    "Your record",
    table(["Against", html("abbr", { title: "won, drawn, lost" }, "W–D–L"), "", "You", "Target"], rows),
    html("p.note", {}, "The target is how often a casual player is meant to win. A draw counts half."),
  );
}

export function leaderboardSection({ today, all_days: allDays }) {
  const ranked = (rows, cells) =>
    rows.map((row, index) => [[`${index + 1}. `, named(row.player)], ...cells(row).map(String)]);
  const todays = table(
    ["Today", "Won", "Turns", "Score"],
    ranked(today, (row) => [row.wins ? "yes" : "no", row.turns, row.score]),
  );
  const totals = table(
    ["All days", "Deals", "Won", "Score"],
    ranked(allDays, (row) => [row.deals, row.wins, row.score]),
  );
  const hasEarlierDays = allDays.reduce((deals, row) => deals + row.deals, 0) > today.length;
  return html(
    "div.leaderboard",
    {},
    today.length ? todays : html("p.empty", {}, "Nobody is on today's board yet."),
    hasEarlierDays && totals,
  );
}

function gameRow({ id, player, opponent, daily, updated, result }) {
  const outcome =
    result && `${{ 0: "Won", 1: "Lost", [DRAW]: "Drawn" }[result.winner]} ${result.scores.join("–")}`;
  const when = new Date(updated).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [
    [
      named(player),
      " v ",
      named(agentTitle(opponent)),
      html("small", {}, daily ? `${when}, daily deal` : when),
    ],
    outcome ?? "Unfinished",
    html("a", { href: result ? `#review/saved/${id}` : `#game/${id}` }, result ? "Review" : "Go on"),
  ];
}

export function gamesSection(games, shown = GAMES_AT_FIRST) {
  if (!games.length) return null;
  const showAll = () => section.replaceWith(gamesSection(games, games.length));
  const section = box(
    "games",
    "Saved games",
    table(["Game", "Result", ""], games.slice(0, shown).map(gameRow)),
    games.length > shown && html("button.quiet", { onclick: showAll }, `Show all ${games.length}`),
  );
  return section;
}

export function runSection({ name, games }) {
  const number = html("input", { type: "number", min: 0, max: games - 1, value: 0, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `review/run/${number.valueAsNumber}`;
  };
  return box(
    "run",
    "Tournament",
    html("p.note", {}, named(name), ` has ${count(games, "game")}, numbered from 0.`),
    html("form", { onsubmit }, html("label", {}, "Game", number), html("button", {}, "Review")),
  );
}
