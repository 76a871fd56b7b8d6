// `node plan_turns.mjs MODULE`: plan and time turns, for the benchmark and the tests.
// A line in is a turn, as a list of the arguments of each call of `plan`. A line out is what came of it.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const { plan } = await import(pathToFileURL(process.argv[2]).href);

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {unknown[][]} */
  const calls = JSON.parse(line);
  const [usage, start] = [process.cpuUsage(), performance.now()];
  const plans = calls.map((call) => plan(...call));
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(usage)];
  console.log(JSON.stringify({ plans, wall, cpu: (user + system) / 1000 }));
}
