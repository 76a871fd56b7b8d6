/** @file Handing the results to the player, as a file or for a message. */

import { html, showDialog } from "../../board/dom.js";
import { count } from "../../board/words.js";
import { playedGames, resultsText } from "./results.js";
import { playerId } from "./saved.js";

const BYTE_ORDER_MARK = "\ufeff";

export function saveResults(withMoves = true) {
  const text = resultsText(withMoves);
  // Excel takes a file for UTF-8 only if it has the mark.
  const file = new Blob([/\P{ASCII}/u.test(text) ? BYTE_ORDER_MARK : "", text], { type: "text/csv" });
  html("a", { href: URL.createObjectURL(file), download: `spite-results-${playerId()}.csv` }).click();
}

/** @returns {Promise<boolean>} False if the browser keeps the clipboard from the page, and the text is shown. */
async function copyResults(withMoves) {
  const text = resultsText(withMoves);
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = html("textarea", { readonly: true, "aria-label": "Your results" }, text);
    showDialog("Your results", html("p", {}, "Copy this text into your message."), field);
    field.focus();
    field.select();
    return false;
  }
}

// It outlives the menu, which is drawn again after every game.
const movesWanted = html("input", { type: "checkbox", checked: true });

export function resultsSection() {
  const [heading, games] = [html("h2", {}, "Your results"), playedGames().length];
  const status = html("p", { role: "status" });
  if (!games)
    return [heading, html("p.note", {}, "After a game, you can send them to whoever gave you this page.")];
  const copy = async () => {
    status.textContent = (await copyResults(movesWanted.checked)) ? "Copied. Paste it into a message." : "";
  };
  return [
    heading,
    html(
      "p.note",
      {},
      `${count(games, "game")} so far. Please send your results to whoever gave you this page: nothing is sent ` +
        "by itself. They name you only by a random id, and sending a game twice does no harm.",
    ),
    html(
      "div.actions",
      {},
      html("button.primary", { onclick: () => saveResults(movesWanted.checked) }, "Save my results"),
      html("button", { onclick: copy }, "Copy"),
    ),
    status,
    html("label", {}, movesWanted, "Include the moves, which makes the text longer"),
  ];
}
