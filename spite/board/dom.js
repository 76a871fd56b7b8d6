/** @file Building elements. Strings always become text nodes, so a name can never become markup. */

const CLICK_MS = 50; // A tap's click follows its release within this time.

/**
 * @param {Element} element
 * @param {Record<string, any>} attributes `onclick` and the like are listeners. False and null are left out.
 * @param {any[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

/**
 * An HTML element.
 * @param {string} selector A tag with any classes, such as "p.note".
 * @returns {any} Of the class that the tag has, which the type checker cannot tell from a selector.
 */
export function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

/** An SVG element. */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A table whose rows each start with their heading. */
export function table(headings, rows) {
  const row = ([first, ...cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      cells.map((cell) => html("td", {}, cell)),
    );
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        headings.map((text) => html("th", { scope: "col" }, text)),
      ),
    ),
    html("tbody", {}, rows.map(row)),
  );
}

/** Show a modal dialog, which is removed when it closes. */
export function showDialog(title, ...children) {
  const dialog = html(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    html("button.close", { "aria-label": "Close", onclick: () => dialog.close() }, "×"),
    html("h2", {}, title),
    ...children,
  );
  document.body.append(dialog);
  dialog.showModal();
  dispatchEvent(new Event("dialogopen"));
  return dialog;
}

/** Ask before doing something that cannot be taken back. */
export function confirm(question, consequence, label, action) {
  const agree = () => {
    dialog.close();
    action();
  };
  const dialog = showDialog(
    question,
    html("p", {}, consequence),
    html(
      "div.actions",
      {},
      html("button.primary", { onclick: agree }, label),
      html("button", { onclick: () => dialog.close(), autofocus: true }, "Cancel"),
    ),
  );
}

/** A part of a page that is drawn from data, and only when the data changes. */
export class Slot {
  /** Set from a press until its click, which a redrawn or shifted target would lose. */
  static #release = null;
  #draw;
  #data;
  #drawn;

  static {
    addEventListener("pointerdown", () => {
      Slot.#release ??= new Promise((resolve) => {
        const afterClick = () => setTimeout(resolve, CLICK_MS);
        addEventListener("pointerup", afterClick, { once: true });
        addEventListener("pointercancel", afterClick, { once: true });
      }).then(() => (Slot.#release = null));
    });
  }

  /** @param {(data: any) => any} draw Returns the children. */
  constructor(selector, draw) {
    this.element = html(selector);
    this.#draw = draw;
  }

  async show(data) {
    this.#data = data;
    if (Slot.#release && this.#drawn !== undefined) await Slot.#release;
    if (this.#drawn === JSON.stringify(this.#data)) return;
    this.#drawn = JSON.stringify(this.#data);
    this.element.replaceChildren();
    filled(this.element, {}, [this.#draw(this.#data)]);
  }
}

/** Call `listener` for each key that is meant for the page, not for the browser, a field or a dialog. */
export function onShortcut(listener, signal) {
  const filter = (event) => {
    const isField = event.target.matches("input:not([type=range]), select");
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || isField;
    if (!isTaken && !document.querySelector("dialog")) listener(event);
  };
  document.addEventListener("keydown", filter, { signal });
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
