/** @file The levels, and planning for one of them. */

/** @import { Level, Levels, Plan } from "./public.js" */
import { checkedRules, checkedSeed, checkedShare, checkedView, InputError, shown } from "./checks.js";
import { ABOUT, LEVELS } from "./data.js";
import { settingsAt } from "./dial.js";
import { search } from "./search.js";

/** @type {<T>(value: T) => T} */
function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

const LEVELS_BY_NAME = /* @__PURE__ */ new Map(LEVELS);

/** @type {() => Levels} By name. The top fields of levels.json can be read from it too, but are not listed. */
function levelsObject() {
  const byName = Object.fromEntries(LEVELS_BY_NAME);
  for (const [field, value] of Object.entries({
    format: ABOUT.format,
    reference: ABOUT.reference,
    levels: byName,
  })) {
    if (!LEVELS_BY_NAME.has(field)) Object.defineProperty(byName, field, { value });
  }
  return frozen(byName);
}

export const levels = /* @__PURE__ */ levelsObject();

/** @type {(name: string) => Level} */
export function levelNamed(name) {
  const level = LEVELS_BY_NAME.get(name);
  if (level) return level;
  throw new InputError(
    `unknown level ${shown(name)}; the levels are ${[...LEVELS_BY_NAME.keys()].map(shown).join(", ")}`,
  );
}

/** @type {Plan} */
export const plan = (nameOrSkill, view, seed = 0, changes = {}) => {
  const level =
    typeof nameOrSkill === "number"
      ? { rules: LEVELS[0][1].rules, settings: settingsAt(checkedShare("skill", nameOrSkill)) }
      : levelNamed(nameOrSkill);
  const rules = checkedRules(level.rules, changes);
  return search(checkedView(view, rules), rules, level.settings, checkedSeed(seed));
};
