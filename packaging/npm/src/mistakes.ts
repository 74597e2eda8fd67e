// Errors for the user, and the checks of arguments that several functions share.

import { isPlainObject } from "./values/kinds.js";
import { show } from "./values/show.js";

/** A mistake in a call of Casewise, or an engine that cannot run. Its stack starts at the call. */
export class CasewiseError extends Error {
  override name = "CasewiseError";
}

/** Does the work of a public function, and starts the stack of any mistake at that function's caller. */
export function atCallerOf<T>(entry: Function, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof CasewiseError) Error.captureStackTrace(error, entry);
    throw error;
  }
}

/** Says where a mistake is, as in `age: …`. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof CasewiseError ? new CasewiseError(`${place}: ${error.message}`) : error;
  }
}

export function mustBe(what: string, wanted: string, found: unknown): CasewiseError {
  const isNamed = typeof found === "function" && found.name !== "";
  const shown = isNamed ? `the function \`${found.name}\`` : show(found);
  return new CasewiseError(`${what} must be ${wanted}, but is ${shown}`);
}

/** Refuses anything but an object with some of these keys. */
export function checkOptions(options: unknown, known: readonly string[], owner: string): void {
  if (!isPlainObject(options)) throw mustBe(`the options of ${owner}`, "an object", options);
  for (const name of Object.keys(options)) checkName(name, known, owner, "option");
}

export function checkName(name: string, known: readonly string[], owner: string, noun: string) {
  if (known.includes(name)) return;
  const [nearest] = [...known].sort((a, b) => distance(name, a) - distance(name, b));
  const isNear = nearest !== undefined && distance(name, nearest) <= Math.min(2, name.length / 2);
  const help = isNear ? `did you mean \`${nearest}\`?` : `there are ${known.join(", ")}`;
  throw new CasewiseError(`${owner} has no ${noun} \`${name}\`\nhelp: ${help}`);
}

/** Refuses anything but `undefined` or a whole number from 0. */
export function checkCount(what: string, count: unknown): void {
  const isCount = Number.isSafeInteger(count) && Number(count) >= 0;
  if (count !== undefined && !isCount) throw mustBe(what, "a whole number from 0", count);
}

export function checkFlag(what: string, flag: unknown): void {
  if (flag !== undefined && typeof flag !== "boolean") throw mustBe(what, "true or false", flag);
}

/** Levenshtein's distance, whatever the case of the letters. */
function distance(from: string, to: string): number {
  const letters = [...to.toLowerCase()];
  let above = [0, ...letters.map((_, at) => at + 1)];
  for (const letter of from.toLowerCase()) {
    const row = [above[0]! + 1];
    for (const [at, other] of letters.entries()) {
      row.push(Math.min(row[at]! + 1, above[at + 1]! + 1, above[at]! + Number(letter !== other)));
    }
    above = row;
  }
  return above.at(-1)!;
}
