// Compares a result with the one that a case expects.

import { type Case, type Outcome, check, show } from "./calls.js";

export function assertResult(outcome: Outcome, row: Case) {
  if (!("returns" in row)) return;
  const isRight =
    matches(outcome.value, row.returns) || ("whole" in outcome && matches(outcome.whole, row.returns));
  check(isRight, `must return ${show(row.returns)}, but returned ${show(outcome.value)}`);
}

export function matches(actual: unknown, expected: unknown): boolean {
  if (typeof expected === "function") return expected(actual);
  if (typeof expected === "number") return hasDigits(actual, String(expected));
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, at) => matches(actual[at], item))
    );
  }
  if (typeof expected === "object" && expected !== null) {
    const present = Object.entries(fieldsOf(actual) ?? {}).filter(([, value]) => value !== undefined);
    return hasFields(actual, expected) && present.every(([key]) => Object.keys(expected).includes(key));
  }
  return actual === expected;
}

export function hasFields(actual: unknown, expected: object): boolean {
  const found = fieldsOf(actual);
  return (
    found !== undefined &&
    Object.entries(expected).every(([key, value]) => matches(Reflect.get(found, key), value))
  );
}

/** An array, a Set and a Date have no fields, so they do not pass for an empty object. */
export function fieldsOf(value: unknown): object | undefined {
  const kind = Object.prototype.toString.call(value);
  if (kind === "[object Map]") return Object.fromEntries(value as Map<string, unknown>);
  const isRecord = typeof value === "object" && !/^\[object (Null|\w*Array|Set|Date|RegExp)\]$/.test(kind);
  return isRecord ? Object(value) : undefined;
}

/** Compares digits, since a BigInt or a decimal would lose some on the way to a float. */
export function hasDigits(actual: unknown, digits: string): boolean {
  if (!isNumeric(actual)) return false;
  const text = String(actual)
    .replace(/\.0*$|(\.\d*?)0+$/, "$1")
    .replace(/^-0$/, "0");
  if (/e/i.test(typeof actual === "number" ? digits : text + digits))
    return Number(actual) === Number(digits);
  return text === digits || (Number.isInteger(actual) && String(BigInt(Number(actual))) === digits);
}

/** Numbers have toFixed, and so do the decimal libraries. */
export function isNumeric(value: unknown): boolean {
  return typeof value === "bigint" || typeof Object(value).toFixed === "function";
}

export function matcher(text: string, holds: (actual: unknown) => boolean) {
  return Object.assign(holds, { toString: () => text });
}

export function near(expected: number, margin: number) {
  return matcher(
    `${expected} ± ${margin}`,
    (actual) => isNumeric(actual) && Math.abs(Number(actual) - expected) <= margin,
  );
}

/** A number that no float can hold. */
export function exactly(digits: string) {
  return matcher(digits, (actual) => hasDigits(actual, digits));
}

/** A number that may also come as a string, as decimals often do. */
export function amount(expected: unknown) {
  const isDigits = (actual: unknown) =>
    typeof actual === "string" && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(actual);
  const asDecimal = (actual: unknown) => ({ toFixed: () => actual, toString: () => actual });
  return matcher(show(expected), (actual) =>
    matches(isDigits(actual) ? asDecimal(actual) : actual, expected),
  );
}

/** NaN, an infinity or -0.0, as a number or as that very text. */
export function special(name: string) {
  return matcher(
    name,
    (actual) => actual === name || (isNumeric(actual) && Object.is(Number(actual), Number(name))),
  );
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
  return matcher(`containing ${show(expected)}`, (actual) => hasFields(actual, expected));
}
