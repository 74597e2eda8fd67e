// Gives any JavaScript value a token, which depends on what it is and not on where it is.

import { types } from "node:util";

import { type Token, exact } from "../engine/json.js";
import { CasewiseError } from "../mistakes.js";
import { classNameOf, isPlainObject, mapFields, ownDescription } from "./kinds.js";
import { isWrapped } from "./wrappers.js";

/** Deeper than this, a value is taken to hold itself. */
const DEEPEST = 24;
/** The engine's integers have up to 38 digits. */
const BEYOND_INTEGERS = 10n ** 38n;
const LONE_SURROGATE = /\p{Surrogate}/u;

/**
 * JSON is its own token. Any other value goes by its name or its fields, so `5n` is `5` and
 * `new Point(1, 2)` is `{ x: 1, y: 2 }`. Where a list has both `5n` and `5`, `withKinds` tells
 * them apart: the first is then `{ bigint: 5 }`.
 */
export function tokenOf(value: unknown, withKinds = false, depth = 0): Token {
  if (depth > DEEPEST) throw needsLabel("a value that holds itself has no name");
  if (isWrapped(value))
    throw new CasewiseError("`labelled` and `fresh` take a whole value of a list");
  if (isJsonPrimitive(value)) return value;
  const inner = (part: unknown) => tokenOf(part, withKinds, depth + 1);
  if (Array.isArray(value)) return Array.from(value, inner);
  if (isPlainObject(value)) return mapFields(value, inner);
  const isInstance = typeof value === "object";
  const token = isInstance ? instanceToken(value, inner) : nameOf(value);
  return withKinds ? { [isInstance ? classNameOf(value) : typeof value]: token } : token;
}

export function needsLabel(problem: string): CasewiseError {
  return new CasewiseError(`${problem}\nhelp: name it, as in labelled("a name", value)`);
}

/** ISO 8601 in UTC, with milliseconds only where there are some. */
export function instantToken(date: Date): string {
  return date.toISOString().replace(".000Z", "Z");
}

function isJsonPrimitive(value: unknown): value is null | boolean | number | string {
  if (typeof value === "string") return !LONE_SURROGATE.test(value);
  return value === null || typeof value === "boolean" || Number.isFinite(value);
}

function nameOf(value: unknown): Token {
  switch (typeof value) {
    case "bigint":
      return -BEYOND_INTEGERS < value && value < BEYOND_INTEGERS ? exact(`${value}`) : `${value}`;
    case "string":
      return JSON.stringify(value);
    case "function":
      if (typeof value.name === "string" && value.name) return value.name;
      throw needsLabel("a function has no name");
    case "symbol":
      if (value.description) return value.description;
      throw needsLabel("a symbol has no description");
    default:
      return String(value);
  }
}

function instanceToken(value: object, inner: (part: unknown) => Token): Token {
  if (types.isDate(value)) {
    if (Number.isNaN(value.getTime())) return "Invalid Date";
    return instantToken(value).replace("T00:00:00Z", "");
  }
  if (types.isMap(value) || types.isSet(value) || types.isTypedArray(value))
    return inner([...value]);
  if (types.isAnyArrayBuffer(value)) return [...new Uint8Array(value)];
  if (types.isNativeError(value)) return inner({ ...value, [value.name]: value.message });
  const description = ownDescription(value);
  if (description !== undefined) return inner(description);
  return Object.keys(value).length > 0 ? mapFields({ ...value }, inner) : classNameOf(value);
}
