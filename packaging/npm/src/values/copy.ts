// Copies a listed value, so that what one test does to it does not reach the next.

import { types } from "node:util";

import { isPlainObject, prototypesOf, tagOf } from "./kinds.js";

/** In the source of a class: `#field`, what compilers make of it, a WeakMap by `this`, or native code. */
const HIDDEN_STATE =
  /\.#[\p{ID_Start}_$]|_(class_?)?private|\.(get|set)\(this[,)]|\[native code\]/iu;

/**
 * A deep copy with the same classes. Whatever a copy could not stand in for is given as it is: a
 * function, what is frozen throughout, a constant such as `Colour.RED`, and an instance with state
 * that is not in its fields.
 */
export function copy<T>(value: T, copies = new Map<object, unknown>()): T {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value) as T;
  const shell = shellOf(value);
  if (!shell) return value;
  Object.setPrototypeOf(shell, Object.getPrototypeOf(value));
  copies.set(value, shell);

  if (types.isMap(value) && types.isMap(shell)) {
    for (const [key, item] of value) shell.set(copy(key, copies), copy(item, copies));
  } else if (types.isSet(value) && types.isSet(shell)) {
    for (const item of value) shell.add(copy(item, copies));
  }
  if (types.isTypedArray(value) || tagOf(value) === "URL") return shell as T;

  let hasCopiedPart = false;
  for (const key of Reflect.ownKeys(value)) {
    const field = Object.getOwnPropertyDescriptor(value, key)!;
    const part = copy(field.value, copies);
    hasCopiedPart ||= !Object.is(part, field.value);
    Object.defineProperty(shell, key, "value" in field ? { ...field, value: part } : field);
  }
  const isAllFields = Array.isArray(value) || tagOf(value) === "Object";
  if (isAllFields && Object.isFrozen(value) && !hasCopiedPart) copies.set(value, value);
  else if (!Object.isExtensible(value)) Object.preventExtensions(shell);
  return copies.get(value) as T;
}

/** A new object of the same built-in kind, still without fields, if the value can be copied. */
function shellOf(value: object): object | undefined {
  if (types.isProxy(value)) return undefined;
  if (isPlainObject(value)) return {};
  const classes = prototypesOf(value).map((prototype) => prototype.constructor);
  // Such as `Math`, a module or a generator.
  if (classes.length === 0 || classes.some((kind) => typeof kind !== "function")) return undefined;
  if (classes.some((kind) => holds(kind, value))) return undefined;
  if (tagOf(value) === "URL") return Reflect.construct(value.constructor, [String(value)]);

  const builtIn = builtInShellOf(value);
  const sources = classes.map((kind) => Function.prototype.toString.call(kind));
  const unknown = builtIn ? sources.filter((source) => !source.includes("[native code]")) : sources;
  if (unknown.some((source) => HIDDEN_STATE.test(source))) return undefined;
  // A field such as `add = (item) => this.items.push(item)` would go on changing the original.
  const hasClosure = () => Object.values(value).some((field) => typeof field === "function");
  return builtIn ?? (hasClosure() ? undefined : {});
}

function builtInShellOf(value: object): object | undefined {
  if (Array.isArray(value)) return [];
  if (types.isMap(value)) return new Map();
  if (types.isSet(value)) return new Set();
  if (types.isDate(value)) return new Date(value.getTime());
  if (types.isRegExp(value)) return new RegExp(value.source, value.flags);
  if (types.isArrayBuffer(value)) return value.slice(0);
  // A Buffer's own `slice` shares its memory.
  if (types.isTypedArray(value)) return Uint8Array.prototype.slice.call(value);
  return undefined;
}

/** Whether a class has the value as a static field. */
function holds(kind: Function, value: object): boolean {
  return Object.values(Object.getOwnPropertyDescriptors(kind)).some((it) => it.value === value);
}
