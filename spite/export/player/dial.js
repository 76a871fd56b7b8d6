/** @file The settings of the search at any skill. */

/** @import { Settings } from "./public.js" */
import { DIAL, LEVELS } from "./data.js";

/** @type {(number: number) => number} A half goes to the even neighbour, as in Python. */
const rounded = (number) => (number % 1 === 0.5 ? 2 * Math.round(number / 2) : Math.round(number));

/** @type {(skills: number[], values: number[], skill: number) => number} It is flat beyond the ends. */
function interpolated(skills, values, skill) {
  const above = skills.findIndex((each) => each > skill);
  if (above <= 0) return values[above === 0 ? 0 : values.length - 1];
  const share = (skill - skills[above - 1]) / (skills[above] - skills[above - 1]);
  return rounded(values[above - 1] + share * (values[above] - values[above - 1]));
}

/** @type {(skill: number) => Settings} The skill of a level gives that level, with its `pace` and `sharp`. */
export function settingsAt(skill) {
  const { skill: skills, ...points } = DIAL;
  const entries = Object.entries(points).map(([name, values]) => [name, interpolated(skills, values, skill)]);
  const settings = /** @type {Settings} */ (Object.fromEntries(entries));
  const tuned = LEVELS.map(([, level]) => level.params).sort((a, b) => a.skill - b.skill);
  const [tunedSkills, paces] = [tuned.map((each) => each.skill), tuned.map((each) => each.pace)];
  settings.haste += interpolated(tunedSkills, paces, skill);
  if (skill === 1) settings.sight = 0;
  if (tuned.filter((each) => each.skill <= skill).pop()?.sharp) settings.lapse = 0;
  return settings;
}
