/** @file Requests to the server, which alone knows the rules and the hidden cards. */

export const OFFLINE = 0;
export const OUT_OF_DATE = 409;
export const REFUSED = 422;
const PENDING = 202;

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Get `path`, or post `body` to it. While an agent is at work, the request is repeated.
 * @param {string} path
 * @param {object} [options]
 * @param {object} [options.body]
 * @param {AbortSignal} [options.signal]
 * @param {(state: "preparing"|"thinking") => void} [options.onWait]
 */
export async function request(path, { body, signal, onWait } = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" } };
  for (;;) {
    let response, answer;
    try {
      response = await fetch(`api/${path}`, { ...post, body: JSON.stringify(body), signal });
      answer = await response.json();
    } catch {
      signal?.throwIfAborted();
      if (response && !response.ok) throw new ApiError(response.status, "the server met an error");
      throw new ApiError(OFFLINE, "the server is not answering; is spite play still running?");
    }
    if (!response.ok) throw new ApiError(response.status, answer.error);
    if (response.status !== PENDING) return answer;
    onWait?.(answer.pending);
  }
}
