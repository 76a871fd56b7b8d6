// computer.mjs as a bot.
//
//   node bot.mjs                     takes `care` from each game's `start` message, which is how it is tuned.
//   node bot.mjs levels.json easy    takes it from an export, as the shipped game would.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { chooseMove } from "./computer.mjs";

const [file, level] = process.argv.slice(2);
const shipped = file && JSON.parse(readFileSync(file, "utf8")).levels[level].params;

// Chance comes from the game's seed, so that a run can be repeated.
function generator(seed) {
  const modulus = 2 ** 31 - 1;
  let state = (seed % (modulus - 1)) + 1;
  return () => (state = (state * 48271) % modulus) / modulus;
}

let params, random;
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "start") {
    params = { care: 100, ...message.params, ...shipped };
    random = generator(message.seed);
  } else if (message.type === "move") {
    console.log(JSON.stringify({ move: chooseMove(message.view, message.legal, params, random) }));
  }
}
