/** @file The player's games as CSV, which tuning/task/playtest_rows.py reads. */

import { DRAW, HUMAN } from "../../board/words.js";
import { savedGames } from "./saved.js";

export const ANSWERS = { too_easy: "Too easy", about_right: "About right", too_hard: "Too hard" };

/** A game that was left before the player's first move says nothing of the player. */
export const playedGames = () => savedGames().filter((saved) => saved.hasMoved || saved.result);

/** @param {import("./saved.js").Saved} saved */
export function outcomeOf({ result, resigned }) {
  if (!result || resigned) return "quit";
  return { [HUMAN]: "win", [DRAW]: "draw" }[result.winner] ?? "loss";
}

/** @param {import("./saved.js").Saved} saved */
function rowOf(saved, withMoves) {
  const [level, host] = [saved.level, saved.rulesOf].map((own) =>
    PAGE.levels.find(({ name }) => name === own),
  );
  return {
    playtest_format: PAGE.format,
    player: saved.player,
    game: saved.id,
    revision: saved.revision,
    started: saved.started,
    opponent: saved.level,
    chosen_by: saved.chosenBy,
    payoff: SpiteLevels.levels[saved.rulesOf].rules.payoff,
    result: outcomeOf(saved),
    ending: saved.resigned ? "resigned" : (saved.result?.ending ?? "unfinished"),
    score: saved.result?.scores[HUMAN],
    answer: saved.answer,
    levels: PAGE.levelsCell,
    agent: level.agent,
    fingerprint: level.fingerprint,
    rules: host.rules,
    seed: saved.seed,
    moves: withMoves ? saved.moves.join(" ") : "",
  };
}

/** An apostrophe keeps a spreadsheet from taking a level's name for a formula. */
function cellOf(value) {
  const text = String(value ?? "").replace(/^[-+=@']/, "'$&");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** There must be a played game. */
export function resultsText(withMoves) {
  const rows = playedGames().map((saved) => rowOf(saved, withMoves));
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return lines.map((cells) => `${cells.map(cellOf).join(",")}\n`).join("");
}
