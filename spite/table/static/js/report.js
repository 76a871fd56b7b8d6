/** @file The part of a review beside the board: one seat's winning chance, its mistakes and its habit. */

import { ChanceGraph } from "./chance.js";
import { html } from "./dom.js";
import { capital, cardsLost, percent, signed } from "./words.js";

const MISTAKES = { blunder: "blunders", mistake: "mistakes", inaccuracy: "inaccuracies" };
const CAUSES = { mistake: "Own mistakes", others: "Opponent's mistakes", luck: "Luck" };

export const isMistake = (turn) => turn.grade in MISTAKES;
/** The position in which a turn went most wrong. */
export const mistakeAt = (turn) => turn.decisions[0]?.at ?? turn.at;
export const costText = ({ loss, chance_lost: chance }) =>
  `costs ${cardsLost(loss)}, ${percent(Math.max(chance, 0))} winning chance`;
export const habitText = ({ words, loss }) => [html("b", {}, words), ` (${cardsLost(loss)})`];

export class Report {
  #seat;
  #onGo;
  #graph;
  #slider;
  #counter = html("span.counter");
  #causes = html("ul.causes");
  #summary = html("p.summary", {}, "Judging the turns…");
  #list = html("ol.mistakes");

  /**
   * @param {object} options
   * @param {string[]} options.names
   * @param {number} options.seat Whose game it describes.
   * @param {number} options.moves
   * @param {(at: number) => void} options.onGo
   * @param {(seat: number) => void} options.onSeat
   */
  constructor({ names, seat, moves, onGo, onSeat }) {
    [this.#seat, this.#onGo] = [seat, onGo];
    this.#graph = new ChanceGraph(moves, onGo);
    const oninput = () => onGo(this.#slider.valueAsNumber);
    this.#slider = html("input", { type: "range", min: 0, max: moves, "aria-label": "Move", oninput });
    const seats = html(
      "select",
      { "aria-label": "Player", onchange: () => onSeat(seats.selectedIndex) },
      names.map((name, index) => html("option", { selected: index === seat }, name)),
    );
    this.element = html(
      "aside.report.box",
      { "aria-busy": "true" },
      html("div.heading", {}, html("h2", {}, "Chance to win"), seats),
      this.#graph.element,
      html("div.actions", {}, this.#slider, this.#counter),
      this.#causes,
      this.#summary,
      this.#list,
    );
  }

  moveTo(at) {
    this.#slider.value = at;
    this.#counter.textContent = `${at} / ${this.#slider.max}`;
    this.#graph.moveTo(at);
    this.#list
      .querySelectorAll("button")
      .forEach((each) => (each.ariaCurrent = String(each.value === `${at}`)));
  }

  /**
   * @param {import("./types.js").Grades} grades
   * @param {import("./types.js").Turn[]} turns All that have been judged.
   */
  show(grades, turns) {
    const own = turns.filter((turn) => turn.seat === this.#seat);
    const stops = own.map((turn) => ({ at: mistakeAt(turn), grade: isMistake(turn) && turn.grade }));
    const total = (cause) => grades.course.reduce((sum, swing) => sum + swing[cause], 0);
    const cause = ([name, label]) => html(`li.by-${name}`, {}, label, html("b", {}, signed(total(name))));
    const rows = own.map((turn, index) => isMistake(turn) && this.#row(turn, index + 1)).filter(Boolean);
    this.#graph.show(grades.course, stops);
    this.#causes.replaceChildren(...Object.entries(CAUSES).map(cause));
    this.#list.append(...rows.slice(this.#list.children.length));
    if (grades.done) this.#summary.replaceChildren(...summary(grades));
    this.element.ariaBusy = String(!grades.done);
    this.moveTo(this.#slider.valueAsNumber);
  }

  #row(turn, number) {
    const at = mistakeAt(turn);
    const grade = html(`span.grade.${turn.grade}`, {}, capital(turn.grade));
    const attributes = { value: at, onclick: () => this.#onGo(at) };
    const cost = html("small", {}, cardsLost(turn.loss));
    return html("li", {}, html("button.quiet", attributes, `Turn ${number}`, grade, cost));
  }
}

/** @param {import("./types.js").Grades} grades */
function summary({ loss, grades, habit }) {
  const counts = Object.entries(MISTAKES)
    .filter(([grade]) => grades[grade])
    .map(([grade, plural]) => `${grades[grade]} ${grades[grade] === 1 ? grade : plural}`);
  const total = `These turns cost ${cardsLost(loss)} in all, with ${counts.join(", ") || "no mistake"}.`;
  return habit ? [`${total} The costliest habit: `, ...habitText(habit), "."] : [total];
}
