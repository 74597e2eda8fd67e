// Writes values on one line, for titles and messages. Node's `inspect` would show an error's stack.

import { types } from "node:util";

import { classNameOf, isPlainObject, ownDescription } from "./kinds.js";

const LONGEST_STRING = 200;
const LONGEST_LIST = 100;
const DEEPEST = 6;

export function show(value: unknown, around: object[] = []): string {
  if (typeof value === "string") return showString(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return value.name || "a function";
  if (typeof value !== "object" || !value) return Object.is(value, -0) ? "-0" : String(value);
  if (around.includes(value) || around.length > DEEPEST) return "…";

  const inner = (part: unknown) => show(part, [...around, value]);
  if (Array.isArray(value)) return showList(Array.from(value, inner));
  if (types.isDate(value)) return value.toJSON() ?? "Invalid Date";
  if (types.isRegExp(value)) return String(value);
  const fields = () => showFields(Object.entries(value).map(([name, it]) => [name, inner(it)]));
  if (isPlainObject(value)) return fields();
  const name = classNameOf(value);
  if (types.isNativeError(value)) return `${name}(${inner(value.message)})`;
  if (types.isMap(value) || types.isSet(value) || types.isTypedArray(value)) {
    return `${name}(${inner([...value])})`;
  }
  const description = ownDescription(value);
  return description === undefined ? `${name} ${fields()}` : `${name}(${inner(description)})`;
}

export function showList(items: string[]): string {
  if (items.length <= LONGEST_LIST) return `[${items.join(", ")}]`;
  return `[${items.slice(0, LONGEST_LIST / 10).join(", ")}, …] (${items.length} items)`;
}

export function showFields(fields: [name: string, shown: string][]): string {
  const isBare = (name: string) => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
  const parts = fields.map(
    ([name, shown]) => `${isBare(name) ? name : showString(name)}: ${shown}`,
  );
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "{}";
}

function showString(text: string): string {
  const characters = [...text];
  if (characters.length > LONGEST_STRING) {
    const start = characters.slice(0, LONGEST_STRING / 10).join("");
    return `${showString(`${start}…`)} (${characters.length} characters)`;
  }
  // JSON leaves these as they are, though they break a line, a terminal or an XML report.
  const escape = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g, escape);
}
