/** @file Reading the weights of a network from text. */

import { BASE, DIGITS } from "../data.js";

const DIGIT_VALUES = /* @__PURE__ */ Uint8Array.from({ length: 128 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code)),
);

/**
 * 0, -1, 1, -2... are numbered 0, 1, 2, 3... Each number ends in one of the first BASE
 * digits, which is its remainder by BASE. The other digits, counted from 1, spell the quotient before it.
 * @type {(text: string) => Int16Array}
 */
export function decodeWeights(text) {
  const weights = new Int16Array(text.length);
  let length = 0;
  for (let at = 0, quotient = 0; at < text.length; at++) {
    const digit = DIGIT_VALUES[text.charCodeAt(at)];
    if (digit >= BASE) {
      quotient = quotient * (DIGITS.length - BASE) + digit - BASE + 1;
    } else {
      const number = quotient * BASE + digit;
      weights[length++] = (number >> 1) ^ -(number & 1);
      quotient = 0;
    }
  }
  return weights.subarray(0, length);
}
