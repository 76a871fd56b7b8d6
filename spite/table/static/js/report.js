/** @file The part of a review beside the board: one seat's winning chance, its mistakes and its habit. */

import { html } from "../../../board/dom.js";
import { capital, cardsLost, listed, percent, signed } from "../../../board/words.js";
import { ChanceGraph } from "./chance.js";

const MISTAKES = { blunder: "blunders", mistake: "mistakes", inaccuracy: "inaccuracies" };
const CAUSES = { mistake: "Own mistakes", others: "Opponent's mistakes", luck: "Luck" };

export const isMistake = (decision) => decision.grade in MISTAKES;
export const mistakesOf = (turn) => turn.decisions.filter(isMistake);

/**
 * What a mistake costs, in words. A win that was missed may come a turn later, and cost no card.
 * @param {import("./types.js").Decision} mistake
 */
export function costs({ kind, loss, chance_lost: chance }) {
  return [
    loss > 0 && cardsLost(loss),
    kind === "missed_win" && "a certain win",
    Math.round(100 * chance) > 0 && `${percent(chance)} of winning chance`,
  ].filter(Boolean);
}
export const habitText = ({ words, loss }) => [html("b", {}, words), ` (${cardsLost(loss)})`];

export class Report {
  #seat;
  #onPick;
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
   * @param {(at: number) => void} options.onPick For a mistake in the list.
   * @param {(seat: number) => void} options.onSeat
   */
  constructor({ names, seat, moves, onGo, onPick, onSeat }) {
    [this.#seat, this.#onPick] = [seat, onPick];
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
    const stops = own.map((turn) => mistakesOf(turn)[0] ?? { at: turn.at, grade: "" });
    const total = (cause) => grades.course.reduce((sum, swing) => sum + swing[cause], 0);
    const cause = ([name, label]) => html(`li.by-${name}`, {}, label, html("b", {}, signed(total(name))));
    const rows = own.flatMap((turn) =>
      mistakesOf(turn).map((each) => this.#row(each, turns.indexOf(turn) + 1)),
    );
    this.#graph.show(grades.course, stops);
    this.#causes.replaceChildren(...Object.entries(CAUSES).map(cause));
    this.#list.append(...rows.slice(this.#list.children.length));
    if (grades.done) this.#summary.replaceChildren(...summary(grades));
    this.element.ariaBusy = String(!grades.done);
    this.moveTo(this.#slider.valueAsNumber);
  }

  /** Turns are numbered through the whole game, as in the report of a run. */
  #row(mistake, number) {
    const grade = html(`span.grade.${mistake.grade}`, {}, capital(mistake.grade));
    const attributes = { value: mistake.at, onclick: () => this.#onPick(mistake.at) };
    const cost = html("small", {}, costs(mistake)[0]);
    return html("li", {}, html("button.quiet", attributes, `Turn ${number}`, grade, cost));
  }
}

/** @param {import("./types.js").Grades} grades */
function summary({ loss, grades, habit }) {
  const counts = Object.entries(MISTAKES)
    .filter(([grade]) => grades[grade])
    .map(([grade, plural]) => `${grades[grade]} ${grades[grade] === 1 ? grade : plural}`);
  if (!counts.length) return ["The judge found no mistake."];
  const total = `In all, ${listed(counts)} cost ${cardsLost(loss)}.`;
  return habit ? [`${total} The costliest habit: `, ...habitText(habit), "."] : [total];
}
