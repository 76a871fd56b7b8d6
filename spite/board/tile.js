/** @file The button with which a menu offers an opponent. */

import { face } from "./cards.js";
import { html } from "./dom.js";
import { ADAPTIVE, agentTitle } from "./words.js";

const EMBLEMS = new Map([
  ["beginner", [1, 1, 2]],
  ["easy", [2, 3, 4]],
  ["medium", [5, 6, 7]],
  ["hard", [8, 9, 10]],
  ["expert", [10, 11, 12]],
  ["master", [11, 12, 13]],
  [ADAPTIVE, [2, 7, 12]],
]);
const OTHER_EMBLEM = [4, 13, 9];

export function tile(name, note, onclick) {
  const emblem = (EMBLEMS.get(name) ?? OTHER_EMBLEM).map((rank) => face(rank));
  return html(
    "button.tile",
    { onclick },
    html("span.emblem", {}, emblem),
    html("strong", { title: name }, agentTitle(name)),
    html("span.note", {}, note),
  );
}
