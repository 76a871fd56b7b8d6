// Stand in for the people of a playtest: node simulate_playtest.mjs PAGE FOLDER [SKILL] [PEOPLE] [GAMES]
//
// Each simulated person is the page's own dial at SKILL. They play GAMES games through the page's own code, against
// levels that it picks, and save their results in FOLDER. They answer "too easy" after a win by half the pile or more,
// and "too hard" after such a loss.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";

const [path, folder, skill = "0.3", people = "10", games = "12"] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node simulate_playtest.mjs PAGE FOLDER [SKILL] [PEOPLE] [GAMES]");
  process.exit(2);
}
const page = readFileSync(path, "utf8");
const script = (id) => page.match(new RegExp(`<script id="${id}">(.*?)</script>`, "s"))[1];
runInThisContext(script("levels"));
const { newGame, makeMove, viewOf, plan } = globalThis.SpiteLevels;

// The page draws its ids and seeds from Math.random. This one gives the same files every time.
let state = 1;
Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;

/** Play one game on a page, as its board would for a person. */
async function playGame({ load, save, startHidden, SavedGameHost }) {
  const id = startHidden();
  const [host, { rulesOf, seed }] = [new SavedGameHost(id, plan), load(id)];
  let [shown, game, planned] = [await host.current(), newGame(rulesOf, seed), []];
  while (!shown.result) {
    const isOwnTurn = shown.legal.length > 0;
    if (isOwnTurn && !planned.length) planned = plan(Number(skill), viewOf(game), seed + 1, game.rules);
    shown = await (isOwnTurn ? host.move(shown, planned.shift()) : host.reply(shown));
    game = makeMove(game, shown.scene.played.move);
  }
  const lead = (shown.result.left[1] - shown.result.left[0]) / game.rules.payoff;
  save({ ...load(id), answer: lead >= 0.5 ? "too_easy" : lead <= -0.5 ? "too_hard" : "about_right" });
}

mkdirSync(folder, { recursive: true });
for (let person = 1; person <= Number(people); person++) {
  // Each person opens the page afresh, in a browser that stores nothing.
  const modules = runInThisContext(`((localStorage) => { ${script("games")}; return modules; })()`);
  const code = Object.assign({}, ...Object.values(modules));
  for (let game = 0; game < Number(games); game++) await playGame(code);
  writeFileSync(join(folder, `person-${person}.csv`), code.resultsText(true));
}
console.log(`Wrote ${people} files of ${games} simulated games each to ${folder}`);
