/** @file Numbered arrows that show a line of moves on the board. */

import { topOf } from "./board.js";
import { svg } from "./dom.js";

const BEND = 0.14; // How far an arrow bows, as a share of its length.
const LABEL_AT = 0.3; // Near the source, where arrows to one stack are still apart.
const HEAD = "M4 0L-13 -9L-13 9z";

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
  const groups = Object.entries(lines).map(([kind, moves], side) => {
    const drawn = moves.filter(({ card }) => card !== null);
    const arrows = drawn.map(({ seat, move }, index) => {
      const [from, to] = move.split("-").map((name) => middle(seat, name));
      const repeats = drawn.slice(0, index).filter((earlier) => earlier.move === move).length;
      return arrow(from, to, (side ? BEND : -BEND) * (1 + 2 * repeats), drawn.length > 1 && index + 1);
    });
    return svg("g", { class: kind }, arrows);
  });
  board.element.append(svg("svg", { class: "arrows", "aria-hidden": "true" }, groups));
}

function arrow({ x: x0, y: y0 }, { x: x1, y: y1 }, bend, number) {
  const [cx, cy] = [(x0 + x1) / 2 + bend * (y1 - y0), (y0 + y1) / 2 - bend * (x1 - x0)];
  const along = (a, b, c) => (1 - LABEL_AT) ** 2 * a + 2 * LABEL_AT * (1 - LABEL_AT) * b + LABEL_AT ** 2 * c;
  const [x, y] = [along(x0, cx, x1), along(y0, cy, y1)];
  const degrees = (Math.atan2(y1 - cy, x1 - cx) * 180) / Math.PI;
  return svg(
    "g",
    {},
    svg("path", { class: "shaft", d: `M${x0} ${y0}Q${cx} ${cy} ${x1} ${y1}` }),
    svg("path", { d: HEAD, transform: `translate(${x1} ${y1}) rotate(${degrees}) translate(4)` }),
    number && [svg("circle", { cx: x, cy: y, r: 10 }), svg("text", { x, y }, String(number))],
  );
}
