/** @file The menu's tables: the record, the leaderboard, the saved games and a tournament's games. */

import { html, table } from "../../../board/dom.js";
import { DRAW, agentTitle, byStrength, count, percent } from "../../../board/words.js";

const named = (name) => html("bdi", {}, name);
const heading = (title, link) => html("div.heading", {}, html("h2", {}, title), link);

/** A win rate as a bar, with the target as a tick. */
function gauge(rate, target) {
  const element = html("span.gauge", { "aria-hidden": "true" }, target === null ? null : html("i"));
  element.style.setProperty("--rate", percent(rate));
  element.style.setProperty("--target", percent(target ?? 0));
  return element;
}

export function recordSection({ player, record }) {
  if (!player) return null;
  const played = byStrength(record).filter((row) => row.win_rate !== null);
  if (!played.length) return [heading("Your record"), html("p.empty", {}, "No finished game yet.")];
  const rows = played.map(({ name, rules, offered, wins, draws, losses, hinted, win_rate: rate, target }) => {
    const notes = [
      `piles of ${rules.payoff}`,
      !offered && "not on offer now",
      hinted && `${hinted} with hints`,
    ];
    return [
      [named(agentTitle(name)), html("small", {}, notes.filter(Boolean).join(", "))],
      `${wins}–${draws}–${losses}`,
      gauge(rate, target),
      percent(rate),
      target === null ? "–" : percent(target),
    ];
  });
  return [
    heading("Your record", html("a.button", { href: `#player/${encodeURIComponent(player)}` }, "Progress")),
    table(["Against", html("abbr", { title: "won, drawn, lost" }, "W–D–L"), "", "You", "Target"], rows),
    html(
      "p.note",
      {},
      "The target is how often a casual player is meant to win. A draw counts half, and practice at a daily deal not at all.",
    ),
  ];
}

export function leaderboardSection({ today, all_days: allDays }) {
  const ranked = (rows, cells) =>
    rows.map((row) =>
      row.place
        ? [[`${row.place}. `, named(row.player)], ...cells(row).map(String)]
        : [[named(row.player), html("small", {}, "resigned")], "–", "–", "–"],
    );
  const todays = table(
    ["Today", "Won", "Turns", "Score"],
    ranked(today, (row) => [row.wins ? "yes" : "no", row.turns, row.score]),
  );
  const totals = table(
    ["All days", "Deals", "Won", "Score"],
    ranked(allDays, (row) => [row.deals, row.wins, row.score]),
  );
  const deals = (rows) => rows.reduce((sum, row) => sum + row.deals, 0);
  return html(
    "div.leaderboard",
    {},
    today.length ? todays : html("p.empty", {}, "Nobody is on today's board yet."),
    deals(allDays) > deals(today) && totals,
  );
}

function gameRow({ id, opponent, daily, counts, updated, result }) {
  const outcome = { 0: "Won", 1: "Lost", [DRAW]: "Drawn" }[result.winner];
  const when = new Date(updated).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const notes = [when, daily && "daily deal", daily && !counts && "not ranked"].filter(Boolean);
  return [
    [named(agentTitle(opponent)), html("small", {}, notes.join(", "))],
    result.ending === "forfeit" ? "Resigned" : `${outcome} ${result.scores.join("–")}`,
    html("a", { href: `#review/saved/${id}` }, "Review"),
  ];
}

export function gamesSection({ count: all, latest }, onclick) {
  if (!all) return null;
  const more = all > latest.length && html("button.quiet", { onclick }, `Show more of the ${all}`);
  return [heading("Your finished games"), table(["Against", "Result", ""], latest.map(gameRow)), more];
}

/** The games of a tournament are chosen by number, and those of a playtest by their `labels`. */
export function runSection({ name, games, labels }) {
  const options = labels?.map((label, value) => html("option", { value }, label));
  const field = labels
    ? html("select", {}, options)
    : html("input", { type: "number", min: 0, max: games - 1, value: 0, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `review/run/${Number(field.value)}`;
  };
  const which = labels ? " with moves" : ", numbered from 0";
  return [
    heading(labels ? "Playtest" : "Tournament"),
    html("p.note", {}, named(name), ` has ${count(games, "game")}${which}.`),
    html("form", { onsubmit }, html("label", {}, "Game", field), html("button", {}, "Review")),
  ];
}
