// Tells kinds of values apart without `instanceof`, since Jest has several `Object`s and `Array`s.

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (tagOf(value) !== "Object") return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function isThenable(value: unknown): boolean {
  return typeof Object(value).then === "function";
}

/** `Date` for a date, `Map` for a map, and `Object` for most of what users define. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function classNameOf(value: object): string {
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  return typeof name === "string" && name && name !== "Object" ? name : tagOf(value);
}

/** The prototypes of a value, nearest first, without `Object.prototype`. */
export function prototypesOf(value: object): object[] {
  const prototype = Object.getPrototypeOf(value);
  return prototype && Object.getPrototypeOf(prototype)
    ? [prototype, ...prototypesOf(prototype)]
    : [];
}

/** What an instance says of itself, if its class has a way: a URL's address, a decimal's digits. */
export function ownDescription(value: object): unknown {
  const { toJSON } = Object(value);
  if (typeof toJSON === "function") return toJSON.call(value);
  const hasText = prototypesOf(value).some((prototype) => Object.hasOwn(prototype, "toString"));
  return hasText ? String(value) : undefined;
}

/** Like `Object.fromEntries` over a `map`, so a key named `__proto__` stays a key. */
export function mapFields<From, To>(
  object: Record<string, From>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([name, it]) => [name, change(it, name)]));
}
