/**
 * @file Who is playing. The name belongs to the tab: the server never chooses it, and a new tab asks again,
 * since on a shared computer that may be somebody else.
 */

import { Slot, html, showDialog } from "../../../board/dom.js";
import { sentence } from "../../../board/words.js";
import { NAME_KEY, request } from "./api.js";

const MAX_NAME = 24;

const tidy = (name) => name.normalize("NFC").trim().replace(/\s+/g, " ");
const isSame = (first, second) => first.localeCompare(second, "en", { sensitivity: "accent" }) === 0;

export class NamePicker {
  #field = html("input", { autocomplete: "off", value: sessionStorage.getItem(NAME_KEY) });
  #known = new Slot("div.known", ({ names }) => [
    names.map((name) => this.#button(name)),
    this.#isTaken(this.name) && html("button.quiet", { onclick: () => this.#askToRename() }, "Rename…"),
  ]);
  #problem = html("p.warning", { role: "alert" });
  #onChange;
  #names = [];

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
    this.#names = names;
    this.#field.placeholder = names.length ? "Type or pick it" : "Type it";
    this.#known.show({ names, taken: this.name });
  }

  /** The name to deal a game to. If there is none that will do, this says why and returns null. */
  require() {
    this.#problem.textContent = this.name ? this.#fault() : "Who is playing? Type your name, or pick it.";
    if (!this.#problem.textContent) return this.name;
    this.#field.focus();
    return null;
  }

  #button(name) {
    const attributes = { onclick: () => this.#take(name), "aria-pressed": String(name === this.name) };
    return html("button", attributes, html("bdi", {}, name));
  }

  #isTaken(name) {
    return this.#names.some((each) => isSame(each, name));
  }

  #askToRename() {
    const player = this.name;
    const field = html("input", { autocomplete: "off", required: true, autofocus: true });
    const [note, submit] = [html("p.warning", { role: "alert" }), html("button.primary", {}, "Rename")];
    field.addEventListener("input", () => {
      const merges = this.#isTaken(tidy(field.value)) && !isSame(tidy(field.value), player);
      submit.textContent = merges ? "Merge" : "Rename";
      note.textContent = merges ? "That name has games too. The two records become one, for good." : "";
    });
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        await request("rename", { body: { player, name: field.value } });
        dialog.close();
        this.#take(tidy(field.value));
      } catch (error) {
        note.textContent = sentence(error.message);
      }
    };
    const form = html(
      "form",
      { onsubmit },
      html("label", {}, "New name", field),
      note,
      html("div.actions", {}, submit),
    );
    const dialog = showDialog(`Rename ${player}`, form);
  }

  #take(name) {
    this.#field.value = name;
    this.#changed();
  }

  #changed() {
    sessionStorage.setItem(NAME_KEY, this.#field.value);
    this.#problem.textContent = this.#fault();
    this.#onChange();
  }

  #fault() {
    const { length } = [...this.name];
    return length > MAX_NAME ? `A name has at most ${MAX_NAME} characters, and this one has ${length}.` : "";
  }
}
