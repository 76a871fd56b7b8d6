/** @file Building elements. Strings always become text nodes, so a name can never become markup. */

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
  element.append(...children.flat().filter((child) => child !== false && child != null));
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
  return dialog;
}

/** Call `listener` for each key that is meant for the page, not for the browser, a field or a dialog. */
export function onShortcut(listener, signal) {
  const filter = (event) => {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input");
    if (!isTaken && !document.querySelector("dialog")) listener(event);
  };
  document.addEventListener("keydown", filter, { signal });
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
