/** @file A card under the pointer, and the place that it would be dropped on. */

import { topOf } from "./board.js";
import { fly } from "./motion.js";

const THRESHOLD_PX = 7;
const HOME_SHARE = 0.25; // While this much of a card is over where it came from, letting go puts it back.
// A finger that does not come to rest on a discard pile, for so long and within so far, was scrolling.
const REST_MS = 250;
const REST_PX = 5;

const rectangle = (element) => element.getBoundingClientRect();
const distance = (first, second) =>
  Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
const contains = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** The share of the rectangle `first` that lies over `second`. */
function overlap(first, second) {
  const width = Math.min(first.right, second.right) - Math.max(first.left, second.left);
  const height = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
  return (Math.max(width, 0) * Math.max(height, 0)) / (first.width * first.height);
}

export class Drag {
  /** @type {?HTMLElement} */
  target = null;
  isSettled = false;
  #board;
  #card;
  #start;
  #home;
  #settling;
  #resting; // Where the finger was when the wait for it to rest began.

  /** @param {PointerEvent} press */
  constructor(board, place, press) {
    this.place = place;
    this.pointer = press.pointerId;
    this.#board = board;
    this.#card = topOf(place);
    this.#start = press;
    this.#home = rectangle(place.closest(".hand") ?? this.#card);
  }

  hasLeft(event) {
    return distance(event, this.#start) >= THRESHOLD_PX;
  }

  follow(event) {
    const [x, y] = this.#offset(event);
    this.#card.classList.add("dragged");
    this.#card.style.translate = `${x}px ${y}px`;
    const target = this.#placeBeneath(event);
    const isStill = this.#resting && distance(event, this.#resting) <= REST_PX;
    if (target === this.target && (this.isSettled || isStill)) return;
    this.#aimAt(target);
    this.#resting = event;
    if (event.pointerType !== "mouse" && target?.matches(".pile")) {
      this.#settling = setTimeout(() => this.#settle(), REST_MS);
    } else this.#settle();
  }

  putBack() {
    const dropped = rectangle(this.#card);
    this.#aimAt(null);
    this.#card.style.translate = "";
    if (this.#card.isConnected) fly(this.#card, dropped);
    this.#card.classList.remove("dragged");
  }

  #offset(event) {
    return [event.clientX - this.#start.clientX, event.clientY - this.#start.clientY];
  }

  #aimAt(target) {
    clearTimeout(this.#settling);
    this.target = target;
    this.isSettled = false;
    this.#board.mark("beneath");
  }

  #settle() {
    this.isSettled = true;
    this.#board.mark("beneath", [this.target]);
  }

  /** The place under the pointer, or else under the middle of the card. */
  #placeBeneath(event) {
    const held = rectangle(this.#card);
    if (overlap(held, this.#home) > HOME_SHARE) return null;
    const places = [...this.#board.element.querySelectorAll(".place:not(.held)")];
    const under = (x, y) => places.find((place) => place !== this.place && contains(rectangle(place), x, y));
    return (
      under(event.clientX, event.clientY) ?? under(held.x + held.width / 2, held.y + held.height / 2) ?? null
    );
  }
}
