// Compares a result with the one that a case expects.

import { expect } from "vitest";

import { type Outcome, explained, show } from "./calls.js";

export function expectResult(outcome: Outcome, expected: unknown) {
  if (expected === undefined) return;
  // Only with wholes.
  if (matches(outcome.whole, expected)) return;
  const problem = `must return ${show(expected)}, but returned ${show(outcome.value)}`;
  explained(problem, () => expect(comparable(outcome.value, expected)).toBe(expected));
}

export function matches(actual: unknown, expected: unknown) {
  return Object.is(comparable(actual, expected), expected);
}

/**
 * The result, with the expected value in place of each part that matches it, as 5n does 5. So it is
 * `expected` itself where all is right, and a diff shows only what is wrong.
 */
export function comparable(actual: unknown, expected: unknown): unknown {
  if (Object.is(actual, expected)) return expected;
  // Only with matchers.
  if (typeof expected === "function") return expected(actual) ? expected : actual;
  // Only with numbers.
  if (typeof expected === "number") return hasDigits(actual, String(expected)) ? expected : actual;
  // Only with lists.
  if (Array.isArray(expected) && Array.isArray(actual)) {
    const items = Array.from(actual, (item, at) => comparable(item, expected[at]));
    const isRight = items.length === expected.length && items.every((item, at) => item === expected[at]);
    return isRight ? expected : items;
  }
  // Only with objects.
  if (fieldsOf(expected)) return comparableFields(actual, Object(expected));
  return actual;
}

export function comparableFields(actual: unknown, expected: object): unknown {
  const found = fieldsOf(actual);
  if (!found) return actual;
  const isWhole = !(Symbol.for("containing") in expected);
  const fields = new Map(isWhole ? Object.entries(found).filter(([, value]) => value !== undefined) : []);
  const wanted = Object.entries(expected);
  for (const [key, value] of wanted) fields.set(key, comparable(Reflect.get(found, key), value));
  const isRight = fields.size === wanted.length && wanted.every(([key, value]) => fields.get(key) === value);
  return isRight ? expected : Object.fromEntries(fields);
}

/** An array, a Set and a Date have no fields, so they do not pass for an empty object. */
export function fieldsOf(value: unknown): object | undefined {
  const kind = Object.prototype.toString.call(value);
  if (kind === "[object Map]") return Object.fromEntries(Object(value));
  const isRecord = typeof value === "object" && !/^\[object (Null|\w*Array|Set|Date|RegExp)\]$/.test(kind);
  return isRecord ? Object(value) : undefined;
}

/** Compares digits, since a BigInt or a decimal would lose some on the way to a float. */
export function hasDigits(actual: unknown, digits: string) {
  if (!isNumeric(actual)) return false;
  const text = String(actual).replace(/\.0*$|(\.\d*?)0+$/, "$1");
  const hasExponent = /e/i.test(typeof actual === "number" ? digits : text + digits);
  if (hasExponent || text === "-0") return Number(actual) === Number(digits);
  return text === digits || (Number.isInteger(actual) && String(BigInt(Number(actual))) === digits);
}

/** Numbers have toFixed, and so do the decimal libraries. */
export function isNumeric(value: unknown) {
  return typeof value === "bigint" || typeof Object(value).toFixed === "function";
}

/** An expected value that `holds` for more than one result. A diff shows it as its text. */
export function matcher(text: string, holds: (actual: unknown) => boolean) {
  return Object.defineProperties(holds, { name: { value: text }, toString: { value: () => text } });
}

export function near(expected: number, margin: number) {
  const text = `${expected} ± ${margin}`;
  return matcher(text, (actual) => isNumeric(actual) && Math.abs(Number(actual) - expected) <= margin);
}

/** A number that no float can hold. */
export function exactly(digits: string) {
  return matcher(digits, (actual) => hasDigits(actual, digits));
}

/** A number that may also come as a string, as decimals often do. */
export function amount(expected: unknown) {
  return matcher(show(expected), (actual) => {
    const isDigits = typeof actual === "string" && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(actual);
    return matches(isDigits ? { toFixed: () => actual, toString: () => actual } : actual, expected);
  });
}

/** NaN, an infinity or -0.0, as a number or as that very text. */
export function special(name: string) {
  const number = Number(name);
  return matcher(name, (actual) => (isNumeric(actual) ? Object.is(Number(actual), number) : actual === name));
}

/** A date or a time, or its ISO text. A day may be midnight here or in UTC. */
export function moment(text: string) {
  return matcher(show(text), (actual) => {
    if (typeof Object(actual).toJSON !== "function") return actual === text;
    const own = Object(actual).toJSON();
    return own === text || [text, `${text}T00:00`].some((each) => Date.parse(each) === Date.parse(own));
  });
}

/** An object with these fields, and maybe more. */
export function containing(expected: object) {
  return Object.defineProperty(expected, Symbol.for("containing"), { value: true });
}
