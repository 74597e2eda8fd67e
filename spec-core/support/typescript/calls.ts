// Calls a subject, and says whether it accepted its inputs.

export interface Case {
  id: string;
  reason: string;
  inputs: Record<string, unknown>;
  returns?: unknown;
  error?: string;
  known?: string;
  skip?: string;
}

/** What the subject did. `whole` is a result that has `value` as one of its fields. */
export interface Outcome {
  ok: boolean;
  value?: unknown;
  error?: unknown;
  whole?: unknown;
}

export function titled(rows: Case[]): [string, Case][] {
  return rows.map((row) => {
    const note = row.skip ? ` (${row.skip})` : row.known ? ` (known bug: ${row.known})` : "";
    return [`${row.reason}${note} [${row.id}]`, row];
  });
}

/** A test that names its case and all the inputs in any failure. */
export function reported(spec: string, judge: (row: Case) => Promise<void>) {
  return async (title: string, row: Case) => {
    // Written out now, because the subject may change its arguments.
    const inputs = Object.entries(row.inputs).map(
      ([name, value]) => `${name}: ${show(value).slice(0, 5000)}`,
    );
    try {
      await judge(row);
    } catch (error) {
      const isMismatch = Object(error).name === "Mismatch";
      const problem = isMismatch ? Object(error).message : `crashed with ${show(error)}`;
      const cause: unknown = isMismatch ? Object(error).cause : error;
      const message = `${title} ${problem}\nspec: ${spec}\ninputs: { ${inputs.join(", ")} }`;
      throw Object.assign(new Error(message), cause ? { cause } : {});
    }
  };
}

/** For a subject that rejects by throwing. */
export async function byException(call: () => unknown): Promise<Outcome> {
  try {
    return { ok: true, value: await finished(call) };
  } catch (error) {
    return { ok: false, error };
  }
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

/** For a subject whose result has its error in a field. */
export async function byField(name: string, call: () => unknown): Promise<Outcome> {
  const whole = await answered(call);
  const { [name]: error, ...rest } = Object(whole);
  const value: unknown = "data" in rest ? rest.data : "value" in rest ? rest.value : rest;
  return { ok: !error || ["[]", "{}"].includes(show(error)), value, error, whole };
}

/** For an adapter, which says itself what the subject did. */
export async function byAdapter(call: () => unknown): Promise<Outcome> {
  const { ok, value, error } = Object(await call());
  check(typeof ok === "boolean", "got no verdict: the adapter must return { ok, value?, error? }");
  return { ok, value, error };
}

export async function answered(call: () => unknown): Promise<unknown> {
  const result = await finished(call);
  check(result !== undefined && result !== null, `gave ${result}, which is no answer`);
  return result;
}

/** A generator has run none of its code when it is returned. */
export async function finished(call: () => unknown): Promise<unknown> {
  const result = await call();
  if (!/Generator$/.test(Object(result)[Symbol.toStringTag])) return result;
  const items: unknown[] = [];
  for await (const item of result as Iterable<unknown>) if (items.push(item) === 100_000) break;
  return items;
}

export function assertAccepted({ ok, error }: Outcome) {
  check(ok, `must be accepted, but got ${show(error)}`, error);
}

/** `name && pattern.test(name)` gives "", which is not false but no yes either. */
export function assertAffirmed({ value }: Outcome, row: Case) {
  const isYes = Boolean(value) && typeof Object(value).stack !== "string";
  check(isYes || "returns" in row, `gave ${show(value)}, which is no answer unless an outcome expects it`);
}

export function check(holds: boolean, problem: string, cause?: unknown) {
  if (!holds) throw Object.assign(new Error(problem), { name: "Mismatch", cause });
}

/** Like JSON, but it keeps what JSON loses: NaN, -0, a BigInt, an error, a Map. */
export function show(value: unknown, around: unknown[] = []): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null || typeof Object(value).stack === "string") {
    return Object.is(value, -0) ? "-0" : String(value);
  }
  if (around.includes(value)) return "…";
  const inner = (item: unknown) => show(item, [...around, value]);
  if (typeof Object(value).toJSON === "function") return inner(Object(value).toJSON());
  const isCollection = Array.isArray(value) || /^(Map|Set)$/.test(Object(value)[Symbol.toStringTag]);
  if (isCollection) return `[${Array.from(value as Iterable<unknown>, inner).join(", ")}]`;
  return `{${Object.entries(value)
    .map(([key, item]) => `${key}: ${inner(item)}`)
    .join(", ")}}`;
}
