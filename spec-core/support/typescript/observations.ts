// Judges a call whose result no spec states: by the runner's snapshot, or by a reference.

import { expect } from "vitest";

import { type Outcome, byException, explained, show } from "./calls.js";
import { withoutCrash } from "./rejections.js";

export type Untyped = ReturnType<typeof Object>;

export type Observation = Outcome & { isCrash: boolean; doubt?: string; inputs: unknown; result: unknown; changed: object };

/** Makes the call with a copy of the inputs, and notes those that it changes. */
export async function observed(inputs: object, attempt: (given: Untyped) => Promise<Outcome>): Promise<Observation> {
  const [given, seen] = [copyOf(inputs), Object({ isCrash: false })];
  await withoutCrash(async () => Object.assign(seen, await attempt(given))).catch((error) => {
    if (!("ok" in seen)) throw error;
    seen.isCrash = true;
  });
  const [before, after] = [asData(inputs), asData(given)];
  const keys = Object.keys({ ...before, ...after }).filter((key) => show(before[key]) !== show(after[key]));
  const changed = Object.fromEntries(keys.map((key) => [key, after[key]]));
  return { ...seen, inputs: before, result: asData(seen.ok ? seen.value : seen.error), changed };
}

export function copyOf(value: unknown): Untyped {
  if (Array.isArray(value)) return value.map(copyOf);
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)]));
}

/** For a function of one object. JavaScript lets any call through, so this watches that it is read. */
export async function observedByObject(callee: Untyped, inputs: object, call: (given: Untyped) => unknown) {
  const read = new Set();
  const seen = await observed(inputs, (given) => {
    const own = { ...given };
    for (const key of Object.keys(own)) {
      Object.defineProperty(given, key, {
        get: () => read.add(key) && own[key],
        set(value) {
          own[key] = value;
        },
      });
    }
    // A result that is the object itself counts as a reading.
    return byException(() => call(given)).then((outcome) => {
      return { ...outcome, isUnread: read.size === 0 && !Object.values(outcome).includes(given) };
    });
  });
  return Object(seen).isUnread ? { ...seen, doubt: "reads no field of its argument" } : doubted(seen, callee, 1);
}

/** For a function with a parameter for each of `count` columns. */
export async function observedByPosition(callee: Untyped, count: number, inputs: object, call: (given: Untyped) => unknown) {
  const source = String(callee);
  const mayTakeMore = /=|\.\.\./.test(String(source.split(/\)|=>/)[0])) || /\barguments\b|\[native code]/.test(source);
  const problem = `cannot be run: the spec has ${count} columns, but the function takes ${callee.length}`;
  explained(problem, () => expect(mayTakeMore || callee.length >= count).toBe(true));
  return doubted(await observed(inputs, (given) => byException(() => call(given))), callee, count);
}

/** A parameter without an argument may be optional. If it is not, the result tends to show that. */
export function doubted(seen: Observation, callee: Untyped, count: number): Observation {
  if (seen.isCrash) return { ...seen, doubt: "crashes" };
  const isEmpty = !seen.ok || (/undefined|NaN/.test(show(seen.result)) && show(seen.changed) === "{}");
  return callee.length > count && isEmpty ? { ...seen, doubt: `gets ${count} of its ${callee.length} arguments` } : seen;
}

/** A mistake in the call must not pass for what the function does. It shows in every case. */
export async function properlyCalled(observe: (inputs: object) => Promise<Observation>, inputs: object, rows: unknown[][]) {
  const seen = await observe(inputs);
  const isUnloaded = !seen.ok && /Cannot find (module|package)|Failed to load url/.test(show(seen.error));
  explained(`cannot be run: ${show(seen.error)}`, () => expect(isUnloaded).toBe(false), seen.error);
  if (!seen.doubt) return seen;
  for (const row of rows) if (!(await observe(Object(row[2]))).doubt) return seen;
  const hint = "Check the columns, and `arguments` in the spec's `targets`.";
  const problem = `${deed(seen)}, and no case does better: the function ${seen.doubt}. ${hint}`;
  explained(problem, () => expect(seen.doubt).toBeUndefined(), seen.error);
  return seen;
}

/** A test's title is the key of its snapshot, so such a row starts with the id. */
export function idFirst(run: (...row: unknown[]) => Promise<void>) {
  return function (...row: unknown[]) {
    return run(row[1], row[0], row[2]);
  };
}

/** Left alone, the runners would write a missing snapshot and pass. */
export function expectSnapshot(seen: Observation, command: string) {
  const { snapshotState: state, suppressedErrors: postponed = [] } = Object(expect.getState());
  const [setting, count] = ["_updateSnapshot", postponed.length];
  const mode = Object(state)[setting];
  explained("cannot tell whether the runner is recording", () => expect(["all", "new", "none"]).toContain(mode));
  const changes = show(seen.changed) === "{}" ? {} : { "inputs changed to": seen.changed };
  state[setting] = mode === "all" ? mode : "none";
  try {
    expect({ inputs: seen.inputs, [seen.ok ? "returned" : "threw"]: seen.result, ...changes }).toMatchSnapshot();
    // Jest keeps a snapshot's failure for the end of the test.
    if (postponed.length > count) throw postponed.pop();
  } catch (error) {
    const { expected, matcherResult } = Object(error);
    const isMissing = !(expected ?? matcherResult?.expected) || expected === "undefined";
    const problem = `differs from its snapshot: it ${deed(seen)}. If that is meant, run \`${command}\`.`;
    if (!isMissing) throw Object.assign(Object(error), { problem, cause: seen.error });
    throw Object.assign(new Error(`Record with \`${command}\`, and review.`), { problem: `has no snapshot yet. It ${deed(seen)}.` });
  } finally {
    state[setting] = mode;
  }
}

export function expectDistinct(callee: unknown, other: unknown) {
  explained("checks nothing, since the reference is the subject itself", () => expect(callee === other).toBe(false));
}

/**
 * Any two rejections agree, but a crash only with its own class. In `rejects`, `by` finds a
 * rejection in a result, and `kind` names the class that the spec calls one.
 */
export async function expectAgreement(seen: Observation, wanted: Observation, tolerance: Untyped, rejects: Untyped = {}) {
  const both = [seen, wanted];
  const kinds = both.map((each) => Object(each.error).constructor?.name);
  const hasCrash = both.some((each, at) => each.isCrash && kinds[at] !== rejects.kind);
  const verdicts = rejects.by && seen.ok && wanted.ok && (await Promise.all(both.map((each) => rejects.by(() => each.value))));
  const areRejections = verdicts && !verdicts[0].ok && !verdicts[1].ok;
  const isAlike = seen.ok ? areRejections || isSameData(seen.result, wanted.result, tolerance) : !hasCrash || kinds[0] === kinds[1];
  const isRight = seen.ok === wanted.ok && isAlike && isSameData(seen.changed, wanted.changed, tolerance);
  const problem = `must agree with the reference, which ${deed(wanted)}, but ${deed(seen)}`;
  explained(problem, () => expect(isRight).toBe(true), seen.error);
}

export function deed({ ok, result, error, changed }: Observation) {
  const ending = ok ? `returned ${show(result)}` : `threw ${show(error)}`;
  return show(changed) === "{}" ? ending : `${ending} and changed its inputs to ${show(changed)}`;
}

/** Two implementations may differ in their classes, and in the order of a Map or a Set. */
export function isSameData(own: Untyped, other: Untyped, tolerance: Untyped): boolean {
  if (typeof own === "number" && typeof other === "number") return isClose(own, other, tolerance);
  if (Object(own) !== own || Object(other) !== other) return own === other;
  if (Array.isArray(own) !== Array.isArray(other)) return false;
  if (Array.isArray(own) && own.length !== other.length) return false;
  const keys = Object.keys({ ...own, ...other }).filter((key) => key !== "(class)");
  if (keys.length === 0) return own["(class)"] === other["(class)"];
  function field(owner: Untyped, key: string) {
    return key === "(members)" ? [...(owner[key] ?? [owner])].sort((a, b) => (show(a) < show(b) ? -1 : 1)) : owner[key];
  }
  return keys.every((key) => isSameData(field(own, key), field(other, key), tolerance));
}

/** Floats may differ by their rounding errors, unless both are whole. NaN equals NaN. */
export function isClose(own: number, other: number, tolerance: Untyped) {
  const [distance, size] = [Math.abs(own - other), Math.max(Math.abs(own), Math.abs(other))];
  if (!Number.isFinite(size)) return Object.is(own, other);
  if (tolerance) return distance <= tolerance[0] + tolerance[1] * size;
  if (Number.isSafeInteger(own) && Number.isSafeInteger(other)) return distance === 0;
  return distance <= Math.max(Math.min(size / 1e9, 1e-6), size / 1e14, own && other ? 0 : 1e-12);
}

/** Plain data, which shows what the runners' own printing would hide or change. */
export function asData(value: unknown, around: unknown[] = []): Untyped {
  const own = Object(value);
  // A snapshot's file keeps only one kind of line end, and no half of a character.
  if (typeof value === "string") return /[\r\p{Cs}]/u.test(value) ? { "(escaped)": JSON.stringify(value) } : value;
  if (typeof value === "function") return `<function ${value.name}>`;
  if (typeof value === "symbol") return `<${String(value)}>`;
  if (own !== value) return value;
  if (around.includes(value)) return "<circular>";
  function inner(item: unknown) {
    return asData(item, [...around, value]);
  }
  if (Array.isArray(value)) return Array.from(value, inner);
  const name = Object.getPrototypeOf(own)?.constructor?.name ?? "Object";
  const fields = Object.entries(own).filter(([, item]) => item !== undefined);
  const isError = typeof own.stack === "string" && "message" in own;
  if (String(own[Symbol.toStringTag]).endsWith("ArrayBuffer")) return Array.from(new Uint8Array(own));
  if (own[Symbol.toStringTag] === "DataView") return Array.from(new Uint8Array(own.buffer, own.byteOffset, own.byteLength));
  if (/^(Map|Set)$/.test(own[Symbol.toStringTag])) return { "(class)": name, "(members)": Array.from(own, inner) };
  if (typeof own.toJSON === "function" && name !== "Object" && !isError) return { "(class)": name, "(json)": inner(own.toJSON()) };
  const items = [];
  for (const item of Symbol.iterator in own ? own : []) if (items.push(item) === 100_000) break;
  if (ArrayBuffer.isView(value) || (typeof own.next === "function" && Symbol.iterator in own)) return items.map(inner);
  if (isError) fields.push(["message", own.message]);
  else if (name !== "Object") fields.push(...outwardState(own, fields.length === 0, around.length < 2));
  if (Symbol.iterator in own) fields.push(["(items)", items]);
  const isSealed = fields.length === 0 && (name === "Promise" || /[\s;{]#\w/.test(String(own.constructor)));
  if (isSealed) throw new Error(`The result holds a ${name} that shows nothing of its state. Write an adapter that gives its content.`);
  if (name !== "Object") fields.push(["(class)", name]);
  return Object.fromEntries(fields.map(([key, item]) => [key, inner(item)]));
}

/** What an object shows of its private fields: its getters' values, and without other fields its text. */
export function outwardState(value: Untyped, hasNoFields: boolean, isShallow: boolean): [string, unknown][] {
  const state = new Map(!hasNoFields || String(value).startsWith("[object ") ? [] : [["(text)", String(value)]]);
  for (let kind = Object.getPrototypeOf(value); kind && Object.getPrototypeOf(kind); kind = Object.getPrototypeOf(kind)) {
    for (const [key, { get }] of Object.entries(Object.getOwnPropertyDescriptors(kind))) {
      try {
        // A getter may make a new object each time, so those are followed only so deep.
        const item = get && value[key];
        if (item !== undefined && (Object(item) !== item || isShallow || (hasNoFields && Array.isArray(item)))) state.set(key, item);
      } catch (error) {
        state.set(key, `<threw ${show(error)}>`);
      }
    }
  }
  return [...state];
}
