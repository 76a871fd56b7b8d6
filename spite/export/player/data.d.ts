// There is no data.js: the export writes these in its place. They are separate so that bundlers can drop some.

import type { Level } from "./public.js";

/** Of the exported file. */
export const FIRST_LINE: string;
export const ABOUT: { format: number; reference: string; version: string; seed: number; games: number };
/** Pairs, since `__proto__` as the key of an object literal would not be data. */
export const LEVELS: [string, Level][];
/** Rising values of `skill`, and each setting's value at them. */
export const DIAL: Record<string, number[]>;
/** By `[card][the card that it covers]`. */
export const DISCARD_COSTS: number[][];

/** Only without a network: the weights of the hand-written evaluation. */
export const WEIGHTS: Record<string, number>;

/** Only with a network: the hidden layer as text, row by row and in steps, and how that spells numbers. */
export const HIDDEN: string;
export const HIDDEN_STEP: number;
export const DIGITS: string;
export const BASE: number;
/** A weight for each unit. */
export const OUTPUT: number[];
