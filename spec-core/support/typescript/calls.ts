// Calls a subject, and says whether it accepted its inputs.
//
// Plain JavaScript is this same code without its types. So that Casewise can take them out, they
// stand only in `type` declarations and in the first line of a `function`.

import { expect } from "vitest";

export type Outcome = { ok: boolean; value?: unknown; error?: unknown; whole?: unknown };

export type Check = (inputs: object, expected: unknown, about: object) => Promise<void>;

/** The test of a row. A failure names the spec and all the inputs, and keeps the runner's diff. */
export function reported(spec: string, check: Check) {
  return async function (...row: unknown[]) {
    const [reason, id, inputs, wanted] = row;
    // Written out now, because the subject may change its arguments.
    const details = `spec: ${spec}\ninputs: ${show(inputs)}`;
    await check(Object(inputs), wanted, { id, reason, inputs }).catch((error) => {
      const { problem, message, actual, expected, cause } = Object(error);
      const text = problem ? `${problem}\n${details}\n${message}` : `crashed with ${show(error)}\n${details}`;
      const more = problem ? { actual, expected, cause } : { cause: error };
      throw Object.assign(new Error(`${reason} [${id}] ${text}`), more);
    });
  };
}

/** Gives an assertion a message, which Jest's `expect` does not take. */
export function explained(problem: string, assertion: () => void, cause?: unknown) {
  try {
    assertion();
  } catch (error) {
    throw Object.assign(Object(error), { problem, cause });
  }
}

/** For a subject that rejects by throwing. To throw nothing is a crash. */
export function byException(call: () => unknown): Promise<Outcome> {
  return finished(call).then(
    (value) => ({ ok: true, value }),
    (error) => (error === undefined || error === null ? Promise.reject(error) : { ok: false, error }),
  );
}

/** For a subject that rejects by returning false. */
export async function byFalse(call: () => unknown): Promise<Outcome> {
  const result = await answered(call);
  return result === false ? { ok: false, error: result } : { ok: true, value: result };
}

/** For a subject that rejects by returning null or undefined. */
export async function byNull(call: () => unknown): Promise<Outcome> {
  const result = await finished(call);
  return result === null || result === undefined ? { ok: false, error: result } : { ok: true, value: result };
}

/** For a subject whose result has its error in a field, and may have its value in another. */
export async function byField(name: string, call: () => unknown): Promise<Outcome> {
  const whole = await answered(call);
  const { [name]: error, ...rest } = Object(whole);
  const value = "data" in rest ? rest.data : "value" in rest ? rest.value : rest;
  return { ok: !error || ["[]", "{}"].includes(show(error)), value, error, whole };
}

/** For an adapter, which says itself what the subject did. */
export async function byAdapter(call: () => unknown): Promise<Outcome> {
  const { ok, value, error } = Object(await call());
  const problem = "got no verdict: the adapter must return { ok, value?, error? }";
  explained(problem, () => expect(typeof ok).toBe("boolean"));
  return { ok, value, error };
}

export async function answered(call: () => unknown) {
  const result = await finished(call);
  explained("gave nothing, which is no answer", () => expect(result ?? undefined).toBeDefined());
  return result;
}

/** A generator has run none of its code when it is returned. */
export async function finished(call: () => unknown): Promise<unknown> {
  const result = await call();
  if (!String(Object(result)[Symbol.toStringTag]).endsWith("Generator")) return result;
  const items = [];
  for await (const item of Object(result)) if (items.push(item) === 100_000) break;
  return items;
}

export function expectAccepted({ ok, error }: Outcome) {
  explained(`must be accepted, but got ${show(error)}`, () => expect(ok).toBe(true), error);
}

/** `name && pattern.test(name)` gives "", which is not false but no yes either. */
export function expectAffirmed({ value }: Outcome) {
  const problem = `gave ${show(value)}, which is no answer unless an outcome expects it`;
  explained(problem, () => expect(value && typeof Object(value).stack !== "string").toBeTruthy());
}

/** Like JSON, but it keeps what JSON loses: NaN, -0, a BigInt, an error, a Map. */
export function show(value: unknown, around: unknown[] = []): string {
  const own = Object(value);
  if (typeof value === "string") return JSON.stringify(value).slice(0, 5000);
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "object" || !value || typeof own.stack === "string") return String(value);
  if (around.includes(value)) return "…";
  if (typeof own.toJSON === "function") return show(own.toJSON(), [...around, value]);
  const isList = Array.isArray(value) || /^(Map|Set)$/.test(own[Symbol.toStringTag]);
  if (isList) return `[${Array.from(own, (item) => show(item, [...around, value])).join(", ")}]`;
  const fields = Object.entries(value).map(([key, item]) => ` ${key}: ${show(item, [...around, value])}`);
  return fields.length ? `{${fields} }` : "{}";
}
