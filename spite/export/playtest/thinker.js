/** @file Planning the computer's moves in a worker, so that the page never waits for them. */

const ANSWERING = "onmessage = ({ data, ports }) => ports[0].postMessage(SpiteLevels.plan(...data));";

const source = new Blob([document.getElementById("levels").textContent, ANSWERING], {
  type: "text/javascript",
});

/** @type {?Worker} */
let worker = null;
/** It settles if a site forbids workers, as some that frame a page do. The page then plans by itself. */
const failure = new Promise((resolve) => {
  worker = new Worker(URL.createObjectURL(source));
  worker.onerror = resolve;
}).catch(() => {});

/** @param {Parameters<typeof SpiteLevels.plan>} query */
export function think(...query) {
  const { port1, port2 } = new MessageChannel();
  worker?.postMessage(query, [port2]);
  const answer = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  return Promise.race([answer, failure.then(() => SpiteLevels.plan(...query))]).finally(() => port1.close());
}
