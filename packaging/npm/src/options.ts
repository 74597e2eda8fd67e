// The options of `cases`, and what they become in a request.

import type { Token } from "./engine/json.js";
import type { Filter } from "./engine/protocol.js";
import { whereFilter } from "./where.js";
import { CasewiseError, checkCount, checkFlag, checkOptions, mustBe, within } from "./mistakes.js";
import type { Source } from "./sources/source.js";
import { toJson } from "./sources/zod-json.js";
import { isPlainObject } from "./values/kinds.js";

const NAMES = [
  "where",
  "rules",
  "invalid",
  "rejects",
  "strength",
  "include",
  "boundaries",
  "telling",
  "seed",
];

export type ErrorClass = abstract new (...values: never[]) => unknown;

/** A condition that every case meets: an expression, or a function that gives `true` or `false`. */
export type Where<Inputs> =
  | string
  | ((inputs: Inputs) => boolean)
  | {
      /** The columns that `test` reads. Reading another is an error. */
      columns: readonly (keyof Inputs & string)[];
      test: (inputs: Inputs) => boolean;
    };

type Rule = string | { require: string; name?: string; error?: string };
type OneOrMore<T> = T | readonly T[];
type Included<T> = T extends Record<string, unknown> ? { [Key in keyof T]?: Included<T[Key]> } : T;

export interface Options<
  Inputs = any,
  Invalid extends boolean = boolean,
  Rejects extends ErrorClass | undefined = ErrorClass | undefined,
> {
  /**
   * What fails it is never generated, and no possible pair is lost. An expression, such as
   * `"os != 'linux' or browser != 'safari'"`, is solved over whole ranges and gives boundaries. A
   * function is asked only about the columns' own values.
   */
  where?: OneOrMore<Where<Inputs>> | undefined;
  /** Expressions that the subject must check. A case that breaks one is invalid. */
  rules?: OneOrMore<Rule> | undefined;
  /** Gives the invalid cases too. The test tells them apart by `valid`, in the row's third part. */
  invalid?: Invalid | undefined;
  /** Gives the invalid cases too, which must throw this class. The test calls the case's `run`. */
  rejects?: Rejects;
  /** How many columns' values must meet in some case: 1 to 6, or `"all"`. The default is 2. */
  strength?: number | "all" | undefined;
  /** Cases that must be there. What one leaves out is filled in. */
  include?:
    readonly (Included<Inputs> | { inputs: Included<Inputs>; returns: unknown })[] | undefined;
  /** Conditions that get cases on each side, such as `"price * quantity >= 100"`. */
  boundaries?: OneOrMore<string> | undefined;
  /** How many values get one case each, such as a leap day or text with accents. */
  telling?: "none" | "few" | "many" | undefined;
  /** Gives another suite with the same coverage. */
  seed?: number | undefined;
}

export interface Settings {
  /** The keys that go into the spec. */
  spec: Record<string, unknown>;
  filters: Filter[];
  /** The inputs under `include`, with how the user wrote each. */
  included: { inputs: Token; written: unknown }[];
  runsInvalid: boolean;
  hasRules: boolean;
  rejects: ErrorClass | undefined;
}

export function readOptions(options: Options, source: Source): Settings {
  checkOptions(options, NAMES, "`cases`");
  const { invalid, rejects, strength, telling, seed } = options;
  checkFlag("`invalid`", invalid);
  checkCount("`seed`", seed);
  if (rejects !== undefined && !(typeof rejects === "function" && rejects.prototype)) {
    throw mustBe("`rejects`", "a class of errors", rejects);
  }
  if (rejects && invalid === false)
    throw new CasewiseError("`rejects` contradicts `invalid: false`");
  if (strength !== undefined && ![1, 2, 3, 4, 5, 6, "all"].includes(strength)) {
    throw mustBe("`strength`", '1 to 6, or "all"', strength);
  }
  if (telling !== undefined && !["none", "few", "many"].includes(telling)) {
    throw mustBe("`telling`", '"none", "few" or "many"', telling);
  }

  const runsInvalid = invalid ?? rejects !== undefined;
  const wheres = listOf(options.where);
  const callables = wheres.filter((where) => typeof where !== "string");
  const rules = listOf(options.rules).map(readRule);
  const include = listOf(options.include).map((row) =>
    within("include", () => readIncluded(row, source)),
  );
  const lists = {
    constraints: wheres.filter((where) => typeof where === "string"),
    boundaries: listOf(options.boundaries).map((it) => readExpression("`boundaries`", it)),
    include: include.map(({ row }) => row),
    rules,
  };
  const given = Object.entries(lists).filter(([, list]) => list.length > 0);
  return {
    spec: { ...Object.fromEntries(given), strength, telling, seed },
    filters: callables.map((where) => whereFilter(where, source, runsInvalid)),
    included: include,
    runsInvalid,
    hasRules: rules.length > 0,
    rejects,
  };
}

function listOf(given: unknown): unknown[] {
  if (given === undefined) return [];
  return Array.isArray(given) ? Array.from(given) : [given];
}

function readExpression(what: string, expression: unknown): string {
  if (typeof expression === "string") return expression;
  throw mustBe(what, 'an expression, such as "age >= 21"', expression);
}

function readRule(rule: unknown): unknown {
  if (!isPlainObject(rule)) return readExpression("`rules`", rule);
  checkOptions(rule, ["require", "name", "error"], "a rule");
  readExpression("a rule's `require`", rule["require"]);
  return rule;
}

function readIncluded(written: unknown, source: Source) {
  const isExample =
    isPlainObject(written) && Object.keys(written).sort().join() === "inputs,returns";
  if (!isExample || source.names?.includes("inputs")) {
    const inputs = source.encodeInputs(written);
    return { row: inputs, inputs, written };
  }
  const inputs = source.encodeInputs(written["inputs"]);
  return { row: { inputs, returns: toJson(written["returns"]) }, inputs, written };
}
