/**
 * @file `node levels.mjs bot LEVEL`. Pages and bundlers see this too, so it has no static import of Node's
 * modules and no top-level await.
 */

import { Bot } from "./bot.js";
import { InputError, shown } from "./checks.js";
import { FIRST_LINE, LEVELS } from "./data.js";
import { levelNamed } from "./levels.js";

const BAD_INPUT = 2;

/** @type {(name: string) => Promise<any>} */
const nodeModule = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

/** @type {(program: string) => Promise<boolean>} False when it is imported, or bundled into another program. */
async function isThisModule(program) {
  try {
    const { readFileSync, realpathSync } = await nodeModule("node:fs");
    const path = realpathSync(new URL(import.meta.url));
    return path === realpathSync(program) && readFileSync(path, "latin1").startsWith(FIRST_LINE);
  } catch {
    return false;
  }
}

/** @type {(node: NodeJS.Process, bot: Bot) => Promise<void>} */
async function serve(node, bot) {
  const { createInterface } = await nodeModule("node:readline");
  node.stdout.on("error", () => node.exit()); // Nobody is listening any more.
  let number = 0;
  for await (const line of createInterface({ input: node.stdin, crlfDelay: Infinity })) {
    number++;
    try {
      const answer = line.trim() && bot.answer(line.trim());
      if (answer) node.stdout.write(`${answer}\n`);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`line ${number}: ${error.message}`) : error;
    }
  }
}

async function main() {
  const node = globalThis.process;
  if (!node?.versions?.node || !node.argv?.[1]) return;
  const [, program, ...words] = node.argv;
  if (!(await isThisModule(program))) return;
  try {
    if (words.length !== 2 || words[0] !== "bot") {
      const names = LEVELS.map(([name]) => shown(name)).join(", ");
      throw new InputError(`expected "bot LEVEL" after the file's name; the levels are ${names}`);
    }
    await serve(node, new Bot(levelNamed(words[1])));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    node.stderr.write(`error: ${error.message}\n`);
    node.exitCode = BAD_INPUT;
    node.stdin.destroy();
  }
}

// A bundled copy never starts the bot, so a bundler may drop this call and all that only it needs.
/* @__PURE__ */ main();
