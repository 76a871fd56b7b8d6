/**
 * @file Who is playing. The name belongs to the tab: the server never chooses it, and a new tab asks again,
 * since on a shared computer that may be somebody else.
 */

import { Slot, html } from "./dom.js";

const KEY = "player";
const MAX_NAME = 24;
const DEFAULT_NAME = "Player";

const tidy = (name) => name.normalize("NFC").trim().replace(/\s+/g, " ");

export class NamePicker {
  #field = html("input", { autocomplete: "off", value: sessionStorage.getItem(KEY) });
  #known = new Slot("div.known", ({ names }) => names.map((name) => this.#button(name)));
  #problem = html("p.warning", { role: "alert" });
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#field.addEventListener("input", () => this.#changed());
    const label = html("label", {}, "Your name", this.#field);
    this.element = html("div.who", {}, label, this.#known.element, this.#problem);
  }

  get name() {
    return tidy(this.#field.value);
  }

  /** @param {string[]} names Those who have played here. One click takes one of them. */
  offer(names) {
    this.#field.placeholder = names.length ? "Type or pick it" : DEFAULT_NAME;
    this.#known.show({ names, taken: this.name });
  }

  /** The name to deal a game to. If there is none that will do, this says why and returns null. */
  require() {
    if (!this.name && !this.#known.element.hasChildNodes()) this.#take(DEFAULT_NAME);
    this.#problem.textContent = this.name ? this.#fault() : "Who is playing? Type your name, or pick it.";
    if (!this.#problem.textContent) return this.name;
    this.#field.focus();
    return null;
  }

  #button(name) {
    const attributes = { onclick: () => this.#take(name), "aria-pressed": String(name === this.name) };
    return html("button", attributes, html("bdi", {}, name));
  }

  #take(name) {
    this.#field.value = name;
    this.#changed();
  }

  #changed() {
    sessionStorage.setItem(KEY, this.#field.value);
    this.#problem.textContent = this.#fault();
    this.#onChange();
  }

  #fault() {
    const { length } = [...this.name];
    return length > MAX_NAME ? `A name has at most ${MAX_NAME} characters, and this one has ${length}.` : "";
  }
}
