// Columns of the user's own values, which the engine knows only by their tokens.

import { type Token, keyOf } from "../engine/json.js";
import { CasewiseError, atCallerOf, checkOptions, mustBe } from "../mistakes.js";
import { isPlainObject } from "../values/kinds.js";
import { show } from "../values/show.js";
import { needsLabel, tokenOf } from "../values/tokens.js";
import { isWrapped, makerOf } from "../values/wrappers.js";
import {
  type Codec,
  type Column,
  type MemberOf,
  builtCodec,
  plainValue,
  toColumn,
} from "./column.js";

/** A list, an enum, or an object whose keys name its values. */
type Listed = readonly unknown[] | { readonly [label: string]: unknown };

/** One value of a column. */
export interface Entry {
  /** For an entry of `fresh`, one that it made. */
  value: unknown;
  make(): unknown;
  token: Token;
  label: string | undefined;
  isValid: boolean;
}

/**
 * Any values. A plain list as a column is short for `values(list)`. An enum gives its members, and
 * any other object its values, named by their keys.
 *
 * @example
 * values(["admin", "user"], { invalid: ["", null] })
 * values({ ascending: (a, b) => a - b, descending: (a, b) => b - a })
 */
export function values<const Valid extends Listed>(valid: Valid): Column<MemberOf<Valid>>;
/** Any values, and `invalid` ones, which the subject must reject. */
export function values<const Valid extends Listed, const Invalid extends Listed>(
  valid: Valid,
  options: { invalid: Invalid },
): Column<MemberOf<Valid>, MemberOf<Valid> | MemberOf<Invalid>>;
export function values(valid: unknown, options: { invalid?: unknown } = {}): Column<unknown> {
  return atCallerOf(values, () => {
    checkOptions(options, ["invalid"], "`values`");
    return toColumn(listedCodec(valid, options.invalid));
  });
}

export function listedCodec(valid: unknown, invalid: unknown = []): Codec {
  const entries = [...readEntries(valid, true), ...readEntries(invalid, false)];
  if (!entries[0]?.isValid) throw new CasewiseError("the list has no valid value");
  return entriesCodec(withDistinctTokens(entries));
}

export function entriesCodec(entries: Entry[]): Codec {
  const byKey = new Map(entries.map((entry) => [keyOf(entry.token), entry]));
  const tokens = (isValid: boolean) =>
    entries.filter((entry) => entry.isValid === isValid).map((entry) => entry.token);
  const [valid, invalid] = [tokens(true), tokens(false)];
  const synonyms = synonymsOf(entries, byKey);
  return {
    spec: { values: { valid, invalid: unlessEmpty(invalid), synonyms: unlessEmpty(synonyms) } },
    decode(token) {
      const entry = byKey.get(keyOf(token));
      return entry ? entry.make() : plainValue(token);
    },
    encode(value) {
      const entry =
        entries.find((each) => Object.is(each.value, value)) ??
        byKey.get(keyOf(labelOf(value) ?? tokenOf(sampleOf(value), true))) ??
        byKey.get(keyOf(tokenOf(sampleOf(value))));
      if (!entry) throw new CasewiseError(`${show(value)} is not among the listed values`);
      return entry.token;
    },
    show(token) {
      const entry = byKey.get(keyOf(token));
      return entry?.label ?? show(entry ? entry.value : plainValue(token));
    },
  };
}

/** An enum's members. TypeScript also gives a numeric enum a key for each number, which is none. */
export function membersOf(object: Record<string, unknown>): [string, unknown][] {
  const isReverse = ([key, name]: [string, unknown]) =>
    typeof name === "string" && typeof object[name] === "number" && String(object[name]) === key;
  return Object.entries(object).filter((member) => !isReverse(member));
}

function readEntries(listed: unknown, isValid: boolean): Entry[] {
  if (Array.isArray(listed)) return Array.from(listed, (item) => readEntry(item, isValid));
  if (isPlainObject(listed) && !builtCodec(listed) && !isWrapped(listed)) {
    return membersOf(listed).map(([name, item]) => readEntry(item, isValid, name));
  }
  throw mustBe(isValid ? "the values" : "`invalid`", "a list, an enum or an object", listed);
}

function readEntry(item: unknown, isValid: boolean, name?: string): Entry {
  if (builtCodec(item)) {
    throw new CasewiseError(
      "a list holds values, not columns\nhelp: for arrays, write lists(column)",
    );
  }
  const label = labelOf(item) ?? name;
  // A labelled `fresh` value may be costly to make, and none is needed yet.
  const value = label !== undefined && isWrapped(item) ? item : sampleOf(item);
  return { value, make: makerOf(item), token: label ?? tokenOf(value), label, isValid };
}

function labelOf(item: unknown): string | undefined {
  return isWrapped(item) ? item.label : undefined;
}

function sampleOf(item: unknown): unknown {
  return isWrapped(item) ? item.make() : item;
}

/** Drops a value that is listed again, and tells apart others with one token, such as `1` and `1n`. */
function withDistinctTokens(entries: Entry[]): Entry[] {
  const counts = new Map<string, number>();
  for (const { token } of entries) counts.set(keyOf(token), (counts.get(keyOf(token)) ?? 0) + 1);
  const distinct = new Map<string, Entry>();
  for (const entry of entries) {
    const twins = counts.get(keyOf(entry.token))! > 1;
    const needsKind = twins && entry.label === undefined && !isRepeatedOnly(entry, entries);
    const token = needsKind ? tokenOf(entry.value, true) : entry.token;
    const earlier = distinct.get(keyOf(token));
    const shown = () => entry.label ?? show(entry.value);
    if (!earlier) distinct.set(keyOf(token), { ...entry, token });
    else if (!Object.is(earlier.value, entry.value))
      throw needsLabel(`two values look like ${shown()}`);
    else if (earlier.isValid !== entry.isValid)
      throw new CasewiseError(`${shown()} is both valid and invalid`);
  }
  return [...distinct.values()];
}

/** Whether all the entries with its token are this very value. */
function isRepeatedOnly({ token, value }: Entry, entries: Entry[]): boolean {
  return entries.every((it) => Object.is(it.value, value) || keyOf(it.token) !== keyOf(token));
}

/** An expression may name an enum's member by its value, unless that could mean another member. */
function synonymsOf(entries: Entry[], byKey: Map<string, Entry>): Token[][] {
  const taken = new Set(byKey.keys());
  const synonyms: Token[][] = [];
  for (const { label, value } of entries) {
    const isNameable = typeof value === "string" || Number.isFinite(value);
    if (label === undefined || !isNameable || taken.has(keyOf(tokenOf(value)))) continue;
    taken.add(keyOf(tokenOf(value)));
    synonyms.push([label, tokenOf(value)]);
  }
  return synonyms;
}

function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}
