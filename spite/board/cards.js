/** @file Drawing cards. Suits never matter, so each band of ranks wears one, to be told apart at a glance. */

import { artwork } from "./artwork.js";
import { html, svg } from "./dom.js";
import { FACES, KING } from "./words.js";

document.body.append(artwork);

const SUITS = ["spades", "clubs", "hearts", "diamonds"];
const RANKS_PER_SUIT = 4;

// For each number, the heights of the pips in the side columns and in the middle one, from 0 to 1.
const PIPS = {
  2: [[], [0.1, 0.9]],
  3: [[], [0, 0.5, 1]],
  4: [[0.1, 0.9], []],
  5: [[0, 1], [0.5]],
  6: [[0, 0.5, 1], []],
  7: [[0, 0.5, 1], [0.25]],
  8: [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  9: [[0, 1 / 3, 2 / 3, 1], [0.5]],
  10: [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
};

function pip(suit, x, y, size) {
  return svg("use", { href: `#${suit}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
}

function picture(rank, suit) {
  if (rank === 1) return [pip(suit, 50, 82, 52)];
  if (!PIPS[rank]) {
    const frame = svg("rect", { class: "frame", x: 10, y: 36, width: 80, height: 94, rx: 4 });
    return [frame, svg("use", { href: `#court-${rank}` })];
  }
  const [sides, middle] = PIPS[rank];
  const column = (x, heights) => heights.map((height) => pip(suit, x, 50 + 68 * height, rank > 8 ? 19 : 22));
  return [...column(28, sides), ...column(50, middle), ...column(72, sides)];
}

/**
 * A card, face up. The place that holds it speaks for it to a screen reader.
 * @param {number} rank
 * @param {number} [standsFor] The rank that a king has taken on a stack.
 */
export function face(rank, standsFor) {
  const suit = SUITS[Math.floor((rank - 1) / RANKS_PER_SUIT)];
  const narrowed = rank === 10 ? { textLength: 29, lengthAdjust: "spacingAndGlyphs" } : {};
  const index = svg("text", { x: 18, y: 24, ...narrowed }, FACES[rank]);
  return html(
    `span.card.${suit}`,
    { "data-rank": rank, "aria-hidden": "true" },
    svg("svg", { viewBox: "0 0 100 140" }, index, pip(suit, 84, 14, 17), picture(rank, suit)),
    rank === KING && standsFor ? html("span.stands-for", {}, `= ${FACES[standsFor]}`) : null,
  );
}

export const back = () => html("span.card.back", { "aria-hidden": "true" });
