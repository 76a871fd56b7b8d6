/** @file The cards on the table: showing a scene, and the movement from one scene to the next. */

import { back, face } from "./cards.js";
import { html } from "./dom.js";
import { fanAll } from "./fan.js";
import { FLIGHT_MS, fly, isStill, slide, sweep, turnUp } from "./motion.js";
import { FACES, KING, cardName, count } from "./words.js";

export const PILE_KEYS = "asdf";
export const STACK_KEYS = "qwer";
export const PAYOFF_KEY = "p";
const DRAW_STAGGER_MS = 60;

const upright = matchMedia("(orientation: portrait)");
const range = (length) => Array.from({ length }, (_, index) => index);
const rectangle = (element) => element.getBoundingClientRect();

/** The card that a place offers or has just taken, or the place itself if it is empty. */
export const topOf = (place) => [...place.querySelectorAll(".card:not(.leaving)")].at(-1) ?? place;

/** Fill a place with the cards that `make` returns, unless it shows `contents` already. */
function fill(place, contents, make) {
  if (place.dataset.contents === String(contents)) return;
  place.dataset.contents = contents;
  place.querySelectorAll(".card:not(.leaving)").forEach((card) => card.remove());
  place.prepend(...make());
}

export class Board {
  /** @type {import("./types.js").Scene} */
  scene;
  #names;
  #isPlayable;
  #seats;
  #stacks;
  #stock = html("div.place.stock", { role: "img" }, html("span.count"), html("span.caption", {}, "Stock"));

  /**
   * Seat 0 sits at the bottom.
   * @param {object} options
   * @param {import("./types.js").Rules} options.rules
   * @param {string[]} options.names
   * @param {HTMLElement} options.panel What stands beside the centre stacks.
   * @param {boolean} options.isPlayable Whether the places of seat 0 and the centre are buttons.
   * @param {AbortSignal} options.signal
   */
  constructor({ rules, names, panel, isPlayable, signal }) {
    this.#names = names;
    this.#isPlayable = isPlayable;
    this.#seats = names.map((_, seat) => this.#makeSeat(seat, rules));
    this.#stacks = range(rules.centre_stacks).map((index) =>
      this.#makePlace("stack", 0, `C${index + 1}`, STACK_KEYS[index], html("span.caption")),
    );
    const [own, ...rivals] = this.#seats.map((seat) => seat.element);
    const stacks = html("div.stacks", {}, this.#stacks);
    const side = html("div.side", {}, panel);
    const centre = html("section.centre", { "aria-label": "Centre" }, this.#stock, stacks, side);
    this.element = html(rivals.length > 1 ? "div.board.crowded" : "div.board", {}, rivals, centre, own);
    // Upright, the panel goes below the hand, where no arrow crosses it and its buttons are under the thumb.
    const placePanel = () => (upright.matches ? this.element : centre).append(side);
    placePanel();
    upright.addEventListener("change", placePanel, { signal });
    const relayout = () => {
      this.#fanAll();
      this.element.dispatchEvent(new Event("relayout"));
    };
    // A panel that grows takes room from the piles, as a smaller window does.
    const observer = new ResizeObserver(() => requestAnimationFrame(relayout));
    observer.observe(side);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("resize", relayout, { signal });
  }

  /** The place of a seat that a move names, such as "P", "H5", "D2" or "C1". */
  place(seat, name) {
    if (name[0] === "C") return this.#stacks[name[1] - 1];
    return this.#seats[seat].element.querySelector(`[data-place="${name}"]`);
  }

  /** Give a class to these places and to no others. */
  mark(name, places = []) {
    this.element.querySelectorAll(`.${name}`).forEach((place) => place.classList.remove(name));
    places.forEach((place) => place?.classList.add(name));
  }

  /** Mark the two ends of a move that is still to be made. @param {import("./types.js").Played} [played] */
  markMove(name, played) {
    const ends = played && played.card !== null ? played.move.split("-") : [];
    this.mark(
      name,
      ends.map((end) => this.place(played.seat, end)),
    );
  }

  /** @param {import("./types.js").Scene} scene */
  show(scene) {
    this.scene = scene;
    scene.players.forEach((player, seat) => this.#showSeat(seat, player));
    scene.centre.forEach((cards, index) => this.#showStack(index, cards));
    this.#showStock(scene);
    this.#fanAll();
    const { seat, move, card } = scene.played ?? {};
    this.mark("latest", card ? [this.place(seat, move.split("-")[1])] : []);
  }

  /**
   * Show the scene after this one, with the cards moving.
   * @param {import("./types.js").Scene} scene
   * @param {HTMLElement} [lifted] The place that was played from, since a hand may hold a rank twice.
   */
  advance(scene, lifted) {
    if (scene.at !== this.scene.at + 1 || !scene.played?.card || isStill()) return this.show(scene);
    const { seat, move, card } = scene.played;
    const [sourceName, targetName] = move.split("-");
    const source = lifted ?? this.place(seat, sourceName) ?? this.#seats[seat].hand.lastElementChild;
    const target = this.place(seat, targetName);
    const from = rectangle(topOf(source));
    const covered = topOf(target);
    if (sourceName[0] === "H") source.remove();
    const held = new Map(this.#handCards().map((each) => [each, rectangle(each)]));
    this.show(scene);
    if (target.querySelector(".card:not(.leaving)")) fly(topOf(target), from);
    else this.#finishStack(target, [covered, face(card, KING - 1)], from);
    if (sourceName === "P" && scene.players[seat].payoff_top) turnUp(topOf(source));
    this.#moveHands(held);
  }

  #finishStack(stack, cards, from) {
    cards.forEach((card) => card.classList.add("leaving"));
    stack.append(...cards);
    cards.forEach((card) => sweep(card, rectangle(this.#stock), 1.5 * FLIGHT_MS));
    fly(cards.at(-1), from);
  }

  /** @param {Map<Element, DOMRect>} held Where the cards lay that were not drawn just now. */
  #moveHands(held) {
    let drawn = 0;
    for (const card of this.#handCards()) {
      if (held.has(card)) slide(card, held.get(card));
      else fly(card, rectangle(this.#stock), FLIGHT_MS / 2 + DRAW_STAGGER_MS * drawn++);
    }
  }

  #handCards() {
    return [...this.element.querySelectorAll(".hand .card")];
  }

  #makePlace(kind, seat, name, key, ...children) {
    const isButton = this.#isPlayable && seat === 0;
    const attributes = isButton ? { "aria-keyshortcuts": key } : { role: "img" };
    return html(
      `${isButton ? "button" : "div"}.place.${kind}`,
      { "data-place": name, ...attributes },
      children,
    );
  }

  #makeSeat(seat, rules) {
    const caption = html("span.caption", {}, "Pay-off");
    const payoff = this.#makePlace("payoff", seat, "P", PAYOFF_KEY, html("span.count"), caption);
    const piles = range(rules.discard_piles).map((index) =>
      this.#makePlace("pile", seat, `D${index + 1}`, PILE_KEYS[index]),
    );
    const hand = html("div.hand", { role: "group" });
    const element = html(
      `section.seat.${seat === 0 ? "own" : "rival"}`,
      { "aria-label": this.#names[seat] },
      html("h2.name", { title: this.#names[seat] }, html("bdi", {}, this.#names[seat])),
      payoff,
      hand,
      html(
        "div.piles",
        {},
        piles.map((pile) => html("div.space", {}, pile)),
      ),
    );
    return { element, payoff, piles, hand };
  }

  /** @param {import("./types.js").Player} player */
  #showSeat(seat, player) {
    const { element, payoff, piles } = this.#seats[seat];
    const whose = this.#isPlayable && seat === 0 ? "Your" : `${this.#names[seat]}'s`;
    const { payoff_top: top, payoff_size: size } = player;
    element.classList.toggle("to-move", this.scene.to_move === seat);
    fill(payoff, [top, size], () => [...(size > 1 ? [back()] : []), ...(top ? [face(top)] : [])]);
    payoff.querySelector(".count").textContent = size;
    payoff.ariaLabel = `${whose} pay-off pile: ${top ? `${cardName(top)}, ${count(size, "card")} left` : "empty"}`;
    player.discards.forEach((cards, index) => {
      fill(piles[index], cards, () => cards.map((card) => face(card)));
      const fromTop = cards.length
        ? `, from the top: ${cards.map(cardName).reverse().join(", ")}`
        : ": empty";
      piles[index].ariaLabel = `${whose} discard pile ${index + 1}${fromTop}`;
    });
    this.#showHand(seat, player, whose);
  }

  /** Cards that stay in the hand keep their elements, and with them the focus. */
  #showHand(seat, player, whose) {
    const { hand } = this.#seats[seat];
    const cards = player.hand ?? Array(player.hand_size).fill(0);
    const spare = [...hand.children];
    const places = cards.map((card) => {
      const kept = spare.findIndex((place) => place.dataset.place === `H${card}`);
      if (kept >= 0) return spare.splice(kept, 1)[0];
      return this.#makePlace("held", seat, `H${card}`, null, card ? face(card) : back());
    });
    spare.forEach((place) => place.remove());
    places.forEach((place, index) => {
      if (hand.children[index] !== place) hand.insertBefore(place, hand.children[index]);
      if (cards[index]) place.ariaLabel = `${cardName(cards[index])} in hand`;
      else place.ariaHidden = "true";
      if (place.matches("button")) place.setAttribute("aria-keyshortcuts", index < 9 ? index + 1 : "");
    });
    hand.classList.toggle("face-down", !player.hand);
    hand.ariaLabel = `${whose} hand: ${count(cards.length, "card")}`;
  }

  #showStack(index, cards) {
    const stack = this.#stacks[index];
    const height = cards.length;
    fill(stack, cards, () => cards.map((card, below) => face(card, below + 1)).slice(-2));
    stack.querySelector(".caption").textContent = `needs ${FACES[height + 1]}`;
    const top = cards.at(-1) === KING ? `king as ${cardName(height)}` : cardName(height);
    stack.ariaLabel = `Stack ${index + 1}: ${height ? top : "empty"}, needs ${cardName(height + 1)}`;
  }

  #showStock({ stock_size: size, set_aside_size: aside }) {
    fill(this.#stock, Math.min(size, 2), () => range(Math.min(size, 2)).map(back));
    this.#stock.querySelector(".count").textContent = size;
    this.#stock.querySelector(".caption").textContent = aside ? `${aside} aside` : "Stock";
    this.#stock.ariaLabel = `Stock: ${count(size, "card")}${aside ? `, and ${aside} set aside` : ""}`;
  }

  #fanAll() {
    fanAll(this.#seats.flatMap((seat) => seat.piles));
  }
}
