/** @file Numbered arrows that show a line of moves on the board. */

import { topOf } from "./board.js";
import { svg } from "./dom.js";

const BEND = 0.14; // How far an arrow bows, as a share of its length.
const LABEL_STEP_PX = 21; // A number stands on its source, after those of earlier cards from there.
const HEAD = "M8 0L-9 -9L-9 9z";

/**
 * @param {import("./board.js").Board} board
 * @param {Record<string, import("./types.js").Played[]>} lines The moves to draw, by class.
 */
export function drawArrows(board, lines) {
  board.element.querySelector(".arrows")?.remove();
  const origin = board.element.getBoundingClientRect();
  const middle = (seat, name) => {
    // A card may still be flying, so this goes by where it is laid out.
    const place = board.place(seat, name);
    const [{ x, y }, card] = [place.getBoundingClientRect(), topOf(place)];
    const [left, top] = card === place ? [0, 0] : [card.offsetLeft, card.offsetTop];
    return { x: x + left + card.offsetWidth / 2 - origin.x, y: y + top + card.offsetHeight / 2 - origin.y };
  };
  const ends = ({ seat, move }) => move.split("-").map((name) => middle(seat, name));
  const groups = Object.entries(lines).map(([kind, line], index) => {
    const side = index ? 1 : -1; // Two lines bow apart, and have their numbers side by side.
    const moves = line.filter(({ card }) => card !== null).map(ends);
    const arrows = moves.map(([from, to]) => arrow(from, to, side * BEND));
    const labels = moves.map(([{ x, y }], number) => {
      const earlier = moves.slice(0, number).filter(([from]) => from.x === x && from.y === y).length;
      return label(x + (side * LABEL_STEP_PX) / 2, y + earlier * LABEL_STEP_PX, number + 1);
    });
    return [arrows, moves.length > 1 && labels].map((parts) => svg("g", { class: kind }, parts));
  });
  const layers = [groups.map(([arrows]) => arrows), groups.map(([, labels]) => labels)];
  board.element.append(svg("svg", { class: "arrows", "aria-hidden": "true" }, layers));
}

function arrow(from, to, bend) {
  const x = (from.x + to.x) / 2 + bend * (to.y - from.y);
  const y = (from.y + to.y) / 2 - bend * (to.x - from.x);
  const degrees = (Math.atan2(to.y - y, to.x - x) * 180) / Math.PI;
  return [
    svg("path", { class: "shaft", d: `M${from.x} ${from.y}Q${x} ${y} ${to.x} ${to.y}` }),
    svg("path", { d: HEAD, transform: `translate(${to.x} ${to.y}) rotate(${degrees})` }),
  ];
}

function label(x, y, number) {
  return [svg("circle", { cx: x, cy: y, r: 10 }), svg("text", { x, y }, String(number))];
}
