// Judges how a subject rejected an invalid case.

import { expect } from "vitest";

import { type Outcome, explained, show } from "./calls.js";

export function expectRejected({ ok, value }: Outcome) {
  explained(`must be rejected, but returned ${show(value)}`, () => expect(ok).toBe(false));
}

export function expectThrown({ error }: Outcome, kind: object, name: string) {
  const problem = `must throw ${name}, but threw ${show(error)}`;
  explained(problem, () => expect(error).toBeInstanceOf(Object(kind)), error);
}

/** Goes by the name, because Jest gives tests other global classes than Node's own functions use. */
export function expectThrownGlobal({ error }: Outcome, name: string) {
  const problem = `must throw ${name}, but threw ${show(error)}`;
  explained(problem, () => expect(classesOf(Object(error))).toContain(name), error);
}

export function classesOf(value: object): unknown[] {
  const kind = Object.getPrototypeOf(value);
  return kind ? [kind.constructor?.name, ...classesOf(kind)] : [];
}

/**
 * A rejection is thrown on purpose. A RangeError is one where code says `new RangeError`, which this
 * watches for, and a crash where the engine throws it, as for `new Array(-1)`.
 */
export async function withoutCrash(attempt: () => Promise<Outcome>) {
  const [own, written] = [{ RangeError, URIError }, new Set()];
  function construct(kind: ErrorConstructor, values: unknown[], subclass: object = kind) {
    const error = Reflect.construct(kind, values, Object(subclass));
    written.add(error);
    return error;
  }
  for (const [name, kind] of Object.entries(own)) {
    const watched = new Proxy(kind, { construct, apply: (_, __, values) => construct(kind, values) });
    Reflect.set(globalThis, name, watched);
  }
  const outcome = await attempt().finally(() => Object.assign(globalThis, own));
  const error = Object(outcome.error);
  const isBug = /^(Type|Reference|Syntax|Range|URI)Error$/.test(error.constructor?.name);
  const isSystems = "syscall" in error || /Cannot find (module|package)|Failed to load url/.test(show(error));
  const hint = "If that is how it rejects, name the class as `error` in the spec's `targets`.";
  const isCrash = (isBug && !written.has(error)) || isSystems;
  const problem = `must be rejected, but crashed with ${show(error)}. ${hint}`;
  explained(problem, () => expect(isCrash).toBe(false), error);
  return outcome;
}

export function expectErrorText({ error }: Outcome, expected: unknown) {
  const text = String(typeof error === "string" ? error : (Object(error).message ?? show(error)));
  // Zod and others keep their messages in JSON.
  if (expected === undefined || text.includes(JSON.stringify(expected).slice(1, -1))) return;
  const problem = `must be rejected with ${show(expected)}, but got ${show(error)}`;
  explained(problem, () => expect(text).toContain(String(expected)), error);
}
