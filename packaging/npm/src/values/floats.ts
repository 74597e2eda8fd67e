// Turns the engine's exact numbers into floats.

import { type Token, digitsOf, parseDecimal } from "../engine/json.js";

/**
 * The nearest float, unless that is one of `limits`, which the number is not. Above a maximum of
 * 1e17 the engine gives 1e17 + 1, which would round to the maximum, so it becomes the next float.
 */
export function toFloat(token: Token, limits: ReadonlySet<unknown>): number {
  if (typeof token === "number") return token;
  const digits = digitsOf(token);
  // "NaN" or an infinity.
  if (digits === undefined) return Number(token);
  const nearest = Number(digits);
  if (!limits.has(nearest)) return nearest;
  const float = new Float64Array([nearest]);
  new BigInt64Array(float.buffer)[0]! += isLargerInSize(digits, String(nearest)) ? 1n : -1n;
  return float[0]!;
}

function isLargerInSize(digits: string, other: string): boolean {
  const [a, b] = [parseDecimal(digits.replace(/^-/, ""))!, parseDecimal(other.replace(/^-/, ""))!];
  const finest = Math.min(a.exponent, b.exponent);
  const scaled = ({ coefficient, exponent } = a) => coefficient * 10n ** BigInt(exponent - finest);
  return scaled(a) > scaled(b);
}
