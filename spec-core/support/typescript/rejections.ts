// Judges how a subject rejected an invalid case.

import { type Case, type Outcome, check, show } from "./calls.js";

export function assertRejected({ ok, value }: Outcome) {
  check(!ok, `must be rejected, but returned ${show(value)}`);
}

export function assertThrew({ error }: Outcome, kind: object, name: string) {
  check(error instanceof Object(kind), `must throw ${name}, but threw ${show(error)}`, error);
}

/** Goes by the name, because Jest gives tests other global classes than Node's own functions use. */
export function assertThrewGlobal({ error }: Outcome, name: string) {
  let kind = Object.getPrototypeOf(Object(error));
  while (kind && kind.constructor?.name !== name) kind = Object.getPrototypeOf(kind);
  check(kind !== null, `must throw ${name}, but threw ${show(error)}`, error);
}

/**
 * A rejection is thrown on purpose. A RangeError is one where code says `new RangeError`, which this
 * watches for, and a crash where the engine throws it, as for `new Array(-1)`.
 */
export async function withoutCrash(attempt: () => Promise<Outcome>): Promise<Outcome> {
  const own = { RangeError, URIError };
  const written = new Set<unknown>();
  const construct = (kind: ErrorConstructor, values: unknown[], subclass: unknown) => {
    const error = Reflect.construct(kind, values, Object(subclass ?? kind));
    written.add(error);
    return error;
  };
  const watcher = {
    construct,
    apply: (kind: ErrorConstructor, _: unknown, values: unknown[]) => construct(kind, values, kind),
  };
  Object.assign(globalThis, {
    RangeError: new Proxy(RangeError, watcher),
    URIError: new Proxy(URIError, watcher),
  });
  const outcome = await attempt().finally(() => Object.assign(globalThis, own));

  const name = String(Object(outcome.error).constructor?.name);
  const isUnwritten = /^(Range|URI)Error$/.test(name) && !written.has(outcome.error);
  const isSystems =
    "syscall" in Object(outcome.error) ||
    /Cannot find (module|package)|Failed to load url/.test(show(outcome.error));
  const isCrash = isUnwritten || isSystems || /^(Type|Reference|Syntax)Error$/.test(name);
  const hint = "If that is how it rejects, name the class as `error` in the spec's `targets`.";
  check(!isCrash, `must be rejected, but crashed with ${show(outcome.error)}. ${hint}`, outcome.error);
  return outcome;
}

export function assertErrorText({ error }: Outcome, row: Case) {
  if (row.error === undefined) return;
  const text = String(typeof error === "string" ? error : (Object(error).message ?? show(error)));
  // Zod and others keep their messages in JSON.
  const isRight = text.includes(row.error) || text.includes(show(row.error).slice(1, -1));
  check(isRight, `must be rejected with ${show(row.error)}, but got ${show(error)}`, error);
}
