// A Zod 4 schema, as the first argument or as a column. The engine proposes inputs from its JSON
// Schema, and the schema itself has the last word on which of them are valid.

import type { Codec } from "../columns/column.js";
import { entriesCodec } from "../columns/listed.js";
import type { FunctionFilter } from "../engine/filters.js";
import type { Token, Tokens } from "../engine/json.js";
import { type EngineCase, type Suite, generate } from "../engine/protocol.js";
import { CasewiseError } from "../mistakes.js";
import { mapFields } from "../values/kinds.js";
import { show } from "../values/show.js";
import type { Generator, ReadCase, Source, Wanted } from "./source.js";
import { validationsOf } from "./zod-filters.js";
import {
  type JsonSchema,
  type Schema,
  describesObject,
  fromJson,
  jsonSchemaOf,
  parseWith,
  toJson,
} from "./zod-json.js";

/** The engine's one column for a schema that describes no object. */
const WHOLE = "value";

/** The engine's help speaks of listing a column's values, and a schema has its own way to. */
const NO_CASE = /(?<=^`the schema[^`]*` allows no case\nhelp: ).*/;
const EXAMPLES = "list values that it accepts under .meta({ examples: […] })";

export function isZodSchema(value: unknown): value is Schema {
  const { _zod: internals, _def: older, safeParse } = Object(value);
  if (internals === undefined && older !== undefined && typeof safeParse === "function") {
    throw new CasewiseError("this schema is of Zod 3\nhelp: write it with Zod 4");
  }
  return internals?.def !== undefined;
}

export class ZodSource implements Source {
  readonly subject: string;
  private readonly schema: Schema;
  private readonly jsonSchema: JsonSchema;
  private readonly isObject: boolean;
  private readonly filters: FunctionFilter[];
  /** The fields that must share their values, for a refinement that allows none of their own. */
  private alike: string[] = [];

  constructor(schema: Schema) {
    this.schema = schema;
    this.jsonSchema = jsonSchemaOf(schema);
    this.isObject = describesObject(this.jsonSchema);
    this.subject = Object.keys(this.jsonSchema.properties ?? {}).join();
    this.filters = validationsOf(schema, (inputs) => this.wholeOf(inputs));
  }

  decodeColumn(name: string, token: Token): unknown {
    const whole = fromJson(this.schema, this.wholeOf({ [name]: token }));
    return this.isObject ? Object(whole)[name] : whole;
  }

  encodeInputs(inputs: unknown): Token {
    return toJson(this.isObject ? inputs : { [WHOLE]: inputs });
  }

  cases(generateWith: Generator, { runsInvalid, hasRules }: Wanted): Suite<ReadCase> {
    const suite = this.validated(generateWith);
    // Only where the two agree: `coerce` and `catch` accept more than their JSON Schema does.
    const cases: ReadCase[] = this.judge(suite).filter(
      ({ valid, issue }) => valid === (issue === undefined),
    );
    if (runsInvalid) cases.push(...this.refinedAway(generateWith));
    if (runsInvalid && hasRules) cases.push(...this.breakingRules(generateWith));
    return { ...suite, cases };
  }

  /** The schema as one column, whose values are the cases of its own suite. */
  toCodec(): Codec {
    const generateWith: Generator = (request, filters) =>
      generate({ ...request, spec: { name: "schema", ...request.spec } }, filters);
    const { cases } = this.cases(generateWith, { runsInvalid: true, hasRules: false });
    const entries = cases.map((each) => ({
      token: this.wholeOf(each.inputs),
      value: each.values,
      make: () => this.judgeCase(each).values,
      label: undefined,
      isValid: each.valid,
    }));
    return entriesCodec(entries);
  }

  /**
   * The suite under the schema's filters. `password === again` may hold for none of the two fields'
   * own values, so the fields of such a refinement are tried once more, with the same values.
   */
  private validated(generateWith: Generator, spec = {}): Suite {
    const attempt = () =>
      generateWith({ spec, schema: this.withAlike(this.jsonSchema) }, this.filters);
    try {
      return attempt();
    } catch (error) {
      const unmet = this.filters.find(({ allowsSome }) => allowsSome === false)?.columns ?? [];
      if (error instanceof CasewiseError) error.message = error.message.replace(NO_CASE, EXAMPLES);
      if (unmet.length < 2) throw error;
      this.alike = unmet;
      try {
        return attempt();
      } catch {
        throw error;
      }
    }
  }

  /** Without the filters there are inputs that a refinement rejects. One for each message will do. */
  private refinedAway(generateWith: Generator): ReadCase[] {
    const schema = this.withAlike(jsonSchemaOf(this.schema, { withInvalidDates: true }));
    const byIssue = new Map<string, ReadCase>();
    for (const each of this.judge(generateWith({ spec: { negatives: "none" }, schema }, []))) {
      if (!each.valid || each.issue === undefined || byIssue.has(each.issue)) continue;
      byIssue.set(each.issue, { ...each, valid: false, reason: `the schema says ${each.issue}` });
    }
    return [...byIssue.values()];
  }

  /** In a suite without invalid values, an invalid case that the schema accepts breaks a rule. */
  private breakingRules(generateWith: Generator): ReadCase[] {
    const suite = this.validated(generateWith, { negatives: "none" });
    return this.judge(suite).filter(({ valid, issue }) => !valid && issue === undefined);
  }

  private withAlike(schema: JsonSchema): JsonSchema {
    const { properties } = schema;
    if (!properties) return schema;
    const common = { allOf: this.alike.map((name) => properties[name]!) };
    const pick = (own: JsonSchema, name: string) => (this.alike.includes(name) ? common : own);
    return { ...schema, properties: mapFields(properties, pick) };
  }

  private judge(suite: Suite) {
    return suite.cases.map((each) => this.judgeCase(each));
  }

  private judgeCase(each: EngineCase): ReadCase & { issue: string | undefined } {
    const whole = this.wholeOf(each.inputs);
    const raw = fromJson(this.schema, whole);
    // Of another copy, as the result may hold parts of its input.
    const { data, issue } = parseWith(this.schema, fromJson(this.schema, whole));
    const values = each.valid && issue === undefined ? data : raw;
    return { ...each, raw, values, shown: show(raw), issue };
  }

  private wholeOf(inputs: Tokens): Token {
    return this.isObject || !Object.hasOwn(inputs, WHOLE) ? inputs : inputs[WHOLE]!;
  }
}
