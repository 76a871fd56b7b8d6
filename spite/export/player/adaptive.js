/** @file Moving the skill after each game, so that a player wins a chosen share of their games. */

/** @import { NextSkill } from "./public.js" */
import { clamp } from "./cards.js";
import { checkChoice, checkedShare, fieldsOf, InputError, shown, wholeNumber } from "./checks.js";

// Steps shrink as games add up, but only to LEAST_STEP, which still follows a player who improves.
const STEP_SCALE = 2;
const STEP_DELAY = 4;
const LEAST_STEP = 0.05;

const RESULTS = ["loss", "draw", "win"];

/** @type {NextSkill} */
export const nextSkill = (skill, result, options = {}) => {
  const { target = 0.5, games = Number.MAX_SAFE_INTEGER, ...others } = fieldsOf("options", options);
  const [unknown] = Object.keys(others);
  if (unknown) throw new InputError(`unknown option ${shown(unknown)}; the options are target, games`);
  checkChoice("result", result, [...RESULTS, 0, 0.5, 1]);
  const score = typeof result === "number" ? result : RESULTS.indexOf(result) / 2;
  const played = wholeNumber("games", games, 0, Number.MAX_SAFE_INTEGER);
  const step = Math.max(STEP_SCALE / (played + STEP_DELAY), LEAST_STEP);
  return clamp(checkedShare("skill", skill) + step * (score - checkedShare("target", target)), 0, 1);
};
