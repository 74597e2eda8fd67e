// Between a Zod 4 schema and JSON: its JSON Schema, and the dates and bigints that JSON lacks.

import { createRequire } from "node:module";
import { types } from "node:util";

import { callerOf } from "../caller.js";
import { plainValue } from "../columns/column.js";
import { toBigInt } from "../columns/numbers.js";
import { type Token, exact, isObject, isWhole } from "../engine/json.js";
import { generate } from "../engine/protocol.js";
import { CasewiseError } from "../mistakes.js";
import { isPlainObject, mapFields } from "../values/kinds.js";
import { instantToken, tokenOf } from "../values/tokens.js";

/** The parts of a schema that are read here. Zod documents `_zod.def` for libraries. */
export interface Schema {
  _zod: { def: Definition };
  "~standard": { jsonSchema?: { input(options: object): JsonSchema } };
  meta?(): { examples?: unknown } | undefined;
  safeParse(input: unknown): { data?: unknown; error?: { issues: Issue[] } };
}

interface Definition {
  type: string;
  format?: string;
  checks?: Check[];
  values?: unknown[];
  shape?: Record<string, Schema>;
  options?: Schema[];
  items?: Schema[];
  getter?: () => Schema;
  catchall?: Schema;
  element?: Schema;
  in?: Schema;
  innerType?: Schema;
  left?: Schema;
  out?: Schema;
  transform?: unknown;
  rest?: Schema | null;
  right?: Schema;
  valueType?: Schema;
}

/** A limit or a refinement. `check` adds to the payload's issues. */
export interface Check {
  _zod: {
    def: {
      check: string;
      value?: unknown;
      inclusive?: boolean;
      when?: (payload: object) => boolean;
    };
    check(payload: object): unknown;
  };
}

interface Issue {
  path: PropertyKey[];
  message: string;
}

export interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  allOf?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
}

export const NOT_ASYNC = "the schema has an async refinement, but `cases` is synchronous";

const WITHOUT_JSON = ["custom", "file", "function", "map", "promise", "set", "symbol"];
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
/** What `z.stringbool()` takes by default. Its definition does not say. */
const BOOLEAN_WORDS = ["true", "false", "1", "0", "yes", "no", "on", "off"];
const BIGINT_FORMATS: Record<string, [bigint, bigint]> = {
  int64: [-(2n ** 63n), 2n ** 63n - 1n],
  uint64: [0n, 2n ** 64n - 1n],
};

export function jsonSchemaOf(schema: Schema, { withInvalidDates = false } = {}): JsonSchema {
  function override(part: { zodSchema: Schema; jsonSchema: object }) {
    const { def } = part.zodSchema._zod;
    if (def.type === "bigint") Object.assign(part.jsonSchema, integerSchema(def));
    if (def.type === "date")
      Object.assign(part.jsonSchema, { enum: datesOf(def, withInvalidDates) });
    if (def.type === "pipe") Object.assign(part.jsonSchema, pipeSchema(part.zodSchema));
    if (WITHOUT_JSON.includes(def.type)) {
      const help = "help: leave that field out with .omit(), and give it a value in the test";
      throw new CasewiseError(`no values can be made for z.${def.type}()\n${help}`);
    }
  }
  const libraryOptions = { io: "input", unrepresentable: "any", override };
  const converter = schema["~standard"].jsonSchema;
  if (converter) return converter.input({ target: "draft-2020-12", libraryOptions });
  // Zod Mini, and Zod before 4.2, leave this to a function of the test's own copy of Zod.
  const fromTest = createRequire(callerOf(jsonSchemaOf).files.at(-1) ?? __filename);
  return fromTest("zod/v4/core").toJSONSchema(schema, libraryOptions);
}

/** Whether the engine makes columns of its properties, and not one column of it all. */
export function describesObject(schema: JsonSchema, root = schema): boolean {
  const target = root.$defs?.[schema.$ref?.replace("#/$defs/", "") ?? ""];
  const isOne = (part: JsonSchema) => describesObject(part, root);
  const branches = (schema.anyOf ?? schema.oneOf)?.filter(({ type }) => type !== "null");
  if (target) return isOne(target);
  return schema.type === "object" || (schema.allOf?.some(isOne) ?? branches?.every(isOne) ?? false);
}

/** `issue` is the first thing that is wrong, such as `end: must be after the start`. */
export function parseWith(schema: Schema, input: unknown): { data: unknown; issue?: string } {
  try {
    const { data, error } = schema.safeParse(input);
    const [first] = error?.issues ?? [];
    if (!first) return { data };
    const place = first.path.filter((key) => typeof key === "string").join(".");
    return {
      data,
      issue: (place ? `${place}: ${first.message}` : first.message).replace(/\s+/g, " "),
    };
  } catch (error) {
    if (Object(error).constructor?.name !== "$ZodAsyncError") throw error;
    throw new CasewiseError(NOT_ASYNC);
  }
}

/** The token as the schema takes it: with a `Date` or a `bigint` wherever it asks for one. */
export function fromJson(schema: Schema | null | undefined, token: Token): unknown {
  if (!schema) return plainValue(token);
  const { def } = schema._zod;
  const inner = def.innerType ?? def.in ?? def.getter?.();
  if (inner) return fromJson(inner, token);
  if (def.options) {
    const readings = def.options.map((option) => [option, fromJson(option, token)] as const);
    const fitting = readings.find(([option, value]) => !parseWith(option, value).issue);
    return fitting ? fitting[1] : plainValue(token);
  }
  if (Array.isArray(token)) {
    return token.map((item, at) => fromJson(def.items?.[at] ?? def.element ?? def.rest, item));
  }
  if (isObject(token))
    return mapFields(token, (field, name) => fromJson(fieldOf(def, name), field));
  const isBig = def.type === "bigint" || def.values?.some((value) => typeof value === "bigint");
  if (isBig && isWhole(token)) return toBigInt(token);
  const isDate = def.type === "date" && typeof token === "string" && INSTANT.test(token);
  return isDate ? new Date(token) : plainValue(token);
}

export function toJson(value: unknown): Token {
  if (Array.isArray(value)) return value.map(toJson);
  if (isPlainObject(value)) return mapFields(value, toJson);
  return types.isDate(value) ? instantToken(value) : tokenOf(value);
}

function fieldOf(def: Definition, name: string): Schema | undefined {
  if (def.shape && Object.hasOwn(def.shape, name)) return def.shape[name];
  const [left, right] = [def.left, def.right].map((side) => side && fieldOf(side._zod.def, name));
  return left ?? right ?? def.valueType ?? def.catchall;
}

/** The limits under these names, in the order: least, above, greatest, below. */
function limitsOf(def: Definition, names: string[], write: (limit: never) => Token) {
  const limits: Record<string, Token> = {};
  for (const { check, value, inclusive } of (def.checks ?? []).map((each) => each._zod.def)) {
    const side = ["greater_than", "less_than"].indexOf(check);
    if (side >= 0) limits[names[2 * side + Number(!inclusive)]!] = write(value as never);
  }
  return limits;
}

/** Zod describes only the first schema of a pipe, and drops the examples of one that transforms. */
function pipeSchema(pipe: Schema): object {
  const { in: first, out: last, transform } = pipe._zod.def;
  const [from, to] = [first?._zod.def.type, last?._zod.def.type];
  const listed = pipe.meta?.()?.examples;
  const usual = from === "string" && to === "boolean" ? BOOLEAN_WORDS : [];
  const examples = (Array.isArray(listed) ? listed : usual)
    .filter((example) => parseWith(pipe, example).issue === undefined)
    .map(toJson);
  const narrows = !transform && from === to && (to === "string" || to === "number");
  return {
    ...(examples.length > 0 && { examples }),
    ...(narrows && { allOf: [{ ...jsonSchemaOf(last!), $schema: undefined }] }),
  };
}

function integerSchema(def: Definition): object {
  const write = (limit: bigint) => exact(String(limit));
  const [minimum, maximum] = BIGINT_FORMATS[def.format ?? ""]?.map(write) ?? [];
  const names = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"];
  return { type: "integer", minimum, maximum, ...limitsOf(def, names, write) };
}

/** JSON Schema has no limits for dates, so the engine picks some from the range, to be listed. */
function datesOf(def: Definition, withInvalid: boolean): Token[] {
  const write = (limit: Date | number) => instantToken(new Date(limit));
  const limits = limitsOf(def, ["min", "exclusiveMin", "max", "exclusiveMax"], write);
  const values = Object.keys(limits).length > 0 ? limits : undefined;
  const { cases } = generate({
    spec: { name: "date", telling: "none", columns: [{ name: "date", type: "datetime", values }] },
  });
  return cases.filter(({ valid }) => valid || withInvalid).map(({ inputs }) => inputs["date"]!);
}
