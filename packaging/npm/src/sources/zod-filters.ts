// A schema's own validation as filters. Each reads as few fields as it can, since the engine asks
// about every combination of their values.

import { FunctionFilter } from "../engine/filters.js";
import type { Token, Tokens } from "../engine/json.js";
import { CasewiseError } from "../mistakes.js";
import { isThenable } from "../values/kinds.js";
import { type Check, NOT_ASYNC, type Schema, fromJson, parseWith } from "./zod-json.js";

/** `wholeOf` gives what the schema parses, from the engine's columns. */
export function validationsOf(
  schema: Schema,
  wholeOf: (inputs: Tokens) => Token,
): FunctionFilter[] {
  const { type, shape = {}, checks = [] } = schema._zod.def;
  const fields = Object.entries(shape).map(([name, field]) =>
    filter(
      `the schema of ${name}`,
      [name],
      (inputs) => parseField(field, inputs, name).issue === undefined,
    ),
  );
  if (type === "object" && checks.every((check) => check._zod.def.check === "custom")) {
    const refinements = checks.map((check) =>
      filter(
        "the schema",
        undefined,
        (inputs) => refines(check, shape, inputs),
        Object.keys(shape),
      ),
    );
    return [...fields, ...refinements];
  }
  const accepts = (inputs: Tokens) =>
    parseWith(schema, fromJson(schema, wholeOf({ ...inputs }))).issue === undefined;
  return [...fields, filter("the schema", undefined, accepts)];
}

function filter(
  name: string,
  columns: string[] | undefined,
  accepts: (inputs: Tokens) => boolean,
  names?: string[],
) {
  return new FunctionFilter({
    name,
    columns,
    names,
    reports: true,
    decode: (_, token) => token,
    verdict: (inputs, { isValid }) => (isValid ? accepts(inputs as Tokens) : null),
  });
}

function parseField(field: Schema, inputs: Tokens, name: string) {
  return parseWith(field, Object.hasOwn(inputs, name) ? fromJson(field, inputs[name]!) : undefined);
}

/** Runs one refinement of an object, on fields that are parsed only when it reads them. */
function refines(check: Check, shape: Record<string, Schema>, inputs: Tokens): boolean {
  let hasBadField = false;
  function parsedOf(name: string | symbol) {
    if (typeof name === "symbol" || !Object.hasOwn(shape, name)) return undefined;
    const { data, issue } = parseField(shape[name]!, inputs, name);
    hasBadField ||= issue !== undefined;
    const isThere = data !== undefined || Object.hasOwn(inputs, name);
    return isThere ? { value: data, enumerable: true, configurable: true } : undefined;
  }
  const value = new Proxy(
    {},
    {
      get: (target, name) =>
        Object.hasOwn(shape, name) ? parsedOf(name)?.value : Reflect.get(target, name),
      has: (_, name) => parsedOf(name) !== undefined,
      getOwnPropertyDescriptor: (_, name) => parsedOf(name),
      ownKeys: () => Object.keys(shape).filter(parsedOf),
    },
  );

  const payload = { value, issues: [] };
  let result: unknown;
  try {
    if (check._zod.def.when?.(payload) === false) return true;
    result = check._zod.check(payload);
  } catch (error) {
    // Zod would not have run it, and the field's own filter refuses the row.
    if (hasBadField) return false;
    throw error;
  }
  if (!isThenable(result)) return payload.issues.length === 0;
  Promise.resolve(result).catch(() => {});
  throw new CasewiseError(NOT_ASYNC);
}
