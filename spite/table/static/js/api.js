/** @file Requests to the server, which alone knows the rules and the hidden cards. */

import { pause } from "../../../board/dom.js";
import { OutOfDate } from "../../../board/errors.js";

const OUT_OF_DATE = 409;
/** Where a tab keeps the name of its player, on whom it depends which daily games may be seen. */
export const NAME_KEY = "player";
const PENDING = 202;
const RECONNECT_MS = 1000;

/**
 * Get `path`, or post `body` to it. The request is repeated while an agent is at work or the server is away.
 * That is safe for a move, since it names the position that it is made in.
 * @param {string} path
 * @param {object} [options]
 * @param {object} [options.body]
 * @param {AbortSignal} [options.signal]
 * @param {import("../../../board/types.js").OnWait} [options.onWait]
 */
export async function request(path, { body, signal, onWait } = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" } };
  const url = new URL(`api/${path}`, location.href);
  url.searchParams.set("viewer", sessionStorage.getItem(NAME_KEY) ?? "");
  for (;;) {
    const reply = await send(url, { ...post, body: JSON.stringify(body), signal });
    document.getElementById("away").hidden = reply !== null;
    if (reply === null) {
      onWait?.("away");
      await pause(RECONNECT_MS);
    } else if (reply.status === PENDING) onWait?.(reply.answer.pending);
    else return reply.answer;
  }
}

/** The status and the answer, or null if the server is away. */
async function send(url, options) {
  let response, answer;
  try {
    response = await fetch(url, options);
    answer = await response.json();
  } catch {
    options.signal?.throwIfAborted();
    if (!response || response.ok) return null;
  }
  if (response.status === OUT_OF_DATE) throw new OutOfDate(answer?.error);
  if (!response.ok) throw new Error(answer?.error ?? "the server met an error");
  return { status: response.status, answer };
}
