// Columns of numbers.

import { type Token, digitsOf, exact, parseDecimal, writeDecimal } from "../engine/json.js";
import { atCallerOf, mustBe } from "../mistakes.js";
import { toFloat } from "../values/floats.js";
import { type Column, simpleCodec, toColumn } from "./column.js";
import { type RangeArguments, readRanges } from "./ranges.js";

/**
 * Whole numbers: each limit, its neighbours and the middle. Those beyond a limit are invalid.
 * With a `bigint` limit they are all `bigint`s.
 *
 * @example
 * integers(18, 120)
 * integers(0, 1000, { step: 50 })
 * integers({ ranges: [[9, 12], [14, 18]] })
 */
export function integers(...range: RangeArguments<number, number>): Column<number>;
export function integers(
  ...range: RangeArguments<bigint | number, bigint | number>
): Column<bigint>;
export function integers(...range: unknown[]): Column<unknown> {
  return atCallerOf(integers, () => {
    const { limits, step, toSpec } = readRanges("integers", range);
    const isBig = [...limits, step].some((limit) => typeof limit === "bigint");
    const values = toSpec(encodeInteger, step === undefined ? step : encodeInteger(step));
    const taken = new Set(limits);
    const decode = (token: Token) => (isBig ? toBigInt(token) : toFloat(token, taken));
    return toColumn(
      simpleCodec({ spec: { type: "integer", values }, decode, encode: encodeInteger }),
    );
  });
}

/**
 * Floats: each limit, its neighbours and the middle. Those beyond a limit are invalid. The
 * default step is the finest decimal place of the limits, or 0.1 if they are whole.
 *
 * @example
 * floats(0.01, 30)
 * floats(0, 1, { step: 0.001 })
 */
export function floats(...range: RangeArguments<number, number>): Column<number> {
  return atCallerOf(floats, () => {
    const { limits, step, toSpec } = readRanges("floats", range);
    const values = toSpec(encodeFloat, step === undefined ? undefined : encodeFloat(step));
    const taken = new Set(limits);
    const decode = (token: Token) => toFloat(token, taken);
    return toColumn(simpleCodec({ spec: { type: "number", values }, decode, encode: encodeFloat }));
  });
}

/**
 * Exact decimals, as strings such as `"99.90"`, which any decimal library takes. They have as many
 * places as the limits and the step are written with, and the default step is the last place.
 *
 * @example
 * decimals("0.00", "99.99")
 */
export function decimals(
  ...range: RangeArguments<string | number, string | number>
): Column<string> {
  return atCallerOf(decimals, () => {
    const { limits, step, toSpec } = readRanges("decimals", range);
    const written = step === undefined ? limits : [...limits, step];
    const places = Math.max(0, ...written.map((number) => -readDecimal(number).exponent));
    const lastPlace = limits.length > 0 ? encodeDecimal(`1e-${places}`) : undefined;
    const values = toSpec(encodeDecimal, step === undefined ? lastPlace : encodeDecimal(step));
    const decode = (token: Token) => writeDecimal(parseDecimal(digitsOf(token)!)!, places);
    return toColumn(
      simpleCodec({ spec: { type: "decimal", values }, decode, encode: encodeDecimal }),
    );
  });
}

export function toBigInt(token: Token): bigint {
  return BigInt(writeDecimal(parseDecimal(digitsOf(token)!)!));
}

function encodeInteger(value: unknown): Token {
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return exact(String(value));
  const wanted = Number.isInteger(value) ? "a bigint beyond 2 ** 53" : "a whole number";
  throw mustBe("a value of `integers`", wanted, value);
}

function encodeFloat(value: unknown): Token {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw mustBe("a value of `floats`", "a finite number", value);
}

function encodeDecimal(value: unknown): Token {
  return exact(writeDecimal(readDecimal(value)));
}

function readDecimal(value: unknown) {
  const decimal = parseDecimal(String(value));
  if (decimal && Math.abs(decimal.exponent) < 400) return decimal;
  throw mustBe("a value of `decimals`", 'digits, such as "9.99"', value);
}
