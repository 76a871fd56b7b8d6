/** @file A seat's winning chance over a game. Mistakes are upright steps, and luck is the slopes. */

import { svg } from "../../../board/dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 160, 34, 8];

const y = (chance) => MARGIN + (1 - chance) * (HEIGHT - 2 * MARGIN);

export class ChanceGraph {
  #moves;
  /** @type {number[]} The position that a click near each turn goes to. */
  #stops = [];
  #lines = svg("g");
  #cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });

  /** @param {(at: number) => void} onGo */
  constructor(moves, onGo) {
    this.#moves = Math.max(moves, 1);
    const grid = [0, 0.5, 1].map((chance) => [
      svg("line", { class: "grid", x1: LEFT, x2: WIDTH - MARGIN, y1: y(chance), y2: y(chance) }),
      svg("text", { x: LEFT - 4, y: y(chance) }, `${100 * chance}%`),
    ]);
    const onclick = (event) => {
      const { left, width } = this.element.getBoundingClientRect();
      const distance = (at) => Math.abs(this.#x(at) - ((event.clientX - left) / width) * WIDTH);
      onGo([...this.#stops, moves].toSorted((first, second) => distance(first) - distance(second))[0]);
    };
    const attributes = { class: "graph chance", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", onclick };
    const title = svg("title", {}, "The chance to win, turn by turn. Click to go to a turn.");
    this.element = svg("svg", attributes, title, grid, this.#cursor, this.#lines);
  }

  moveTo(at) {
    this.#cursor.setAttribute("transform", `translate(${this.#x(at)})`);
  }

  /**
   * @param {import("./types.js").Swing[]} course
   * @param {{at: number, grade: string}[]} stops For each swing: where to go, and any bad grade.
   */
  show(course, stops) {
    this.#stops = stops.map((stop) => stop.at);
    const line = (cause, x1, from, x2, to) =>
      svg("line", { class: `by-${cause}`, x1, x2, y1: y(from), y2: y(to) });
    const swings = course.map(({ chance, mistake, others, luck }, index) => {
      const { at, grade } = stops[index];
      const [here, next] = [this.#x(at), this.#x(stops[index + 1]?.at ?? (luck ? this.#moves : at))];
      // The opponent's turn lies between two of this seat's, and each half has half of the luck.
      const [between, after] = [(here + next) / 2, chance + mistake];
      const given = after + Math.max(Math.min(luck / 2, 1 - after - others), -after);
      return [
        line("luck", here, after, between, given),
        line("luck", between, given + others, next, after + others + luck),
        line("others", between, given, between, given + others),
        line("mistake", here, chance, here, after),
        Boolean(grade) && svg("circle", { class: grade, cx: here, cy: y(after), r: 3.5 }),
      ];
    });
    this.#lines.replaceChildren(svg("g", {}, swings));
  }

  #x(at) {
    return LEFT + (at / this.#moves) * (WIDTH - LEFT - MARGIN);
  }
}
