// A Zod 4 schema, as the first argument or as a column. The engine proposes inputs from its JSON
// Schema, and the schema itself has the last word on which of them are valid.

import type { Codec } from "../columns/column.js";
import { entriesCodec } from "../columns/listed.js";
import type { Token, Tokens } from "../engine/json.js";
import {
  type EngineCase,
  type Filter,
  type Request,
  type Suite,
  generate,
} from "../engine/protocol.js";
import { invalidRowsOf, rowsOf } from "../filters.js";
import { CasewiseError } from "../mistakes.js";
import { show } from "../values/show.js";
import type { Generator, ReadCase, Source } from "./source.js";
import {
  type Schema,
  describesObject,
  fromJson,
  jsonSchemaOf,
  parseWith,
  toJson,
} from "./zod-json.js";

/** The engine's one column for a schema that describes no object. */
const WHOLE = "value";

export function isZodSchema(value: unknown): value is Schema {
  const { _zod: internals, _def: older, safeParse } = Object(value);
  if (internals === undefined && older !== undefined && typeof safeParse === "function") {
    throw new CasewiseError("this schema is of Zod 3\nhelp: write it with Zod 4");
  }
  return internals?.def !== undefined;
}

export class ZodSource implements Source {
  readonly subject: string;
  readonly request: Request;
  readonly filters: Filter[];
  private readonly schema: Schema;
  private readonly isObject: boolean;

  constructor(schema: Schema) {
    const jsonSchema = jsonSchemaOf(schema);
    this.schema = schema;
    this.isObject = describesObject(jsonSchema);
    this.subject = Object.keys(jsonSchema.properties ?? {}).join();
    this.request = { spec: {}, schema: jsonSchema };
    this.filters = this.validations();
  }

  decodeColumn(name: string, token: Token): unknown {
    const whole = fromJson(this.schema, this.wholeOf({ [name]: token }));
    return this.isObject ? Object(whole)[name] : whole;
  }

  encodeInputs(inputs: unknown): Token {
    return toJson(this.isObject ? inputs : { [WHOLE]: inputs });
  }

  /** The cases on which the two agree. `coerce` and `catch` accept more than their JSON Schema does. */
  read(suite: Suite): ReadCase[] {
    return this.judge(suite).filter(({ valid, issue }) => valid === (issue === undefined));
  }

  moreInvalid(generateWith: Generator, hasRules: boolean): ReadCase[] {
    // Without the filters there are inputs that a refinement rejects. One for each message will do.
    const schema = jsonSchemaOf(this.schema, { withInvalidDates: true });
    const byIssue = new Map<string, ReadCase>();
    for (const each of this.judge(generateWith({ spec: { negatives: "none" }, schema }, []))) {
      if (!each.valid || each.issue === undefined || byIssue.has(each.issue)) continue;
      byIssue.set(each.issue, { ...each, valid: false, reason: `the schema says ${each.issue}` });
    }
    if (!hasRules) return [...byIssue.values()];
    // Without invalid values, what is invalid breaks a rule, though the schema accepts it.
    const suite = generateWith({ ...this.request, spec: { negatives: "none" } }, this.filters);
    const breaking = this.judge(suite).filter(({ valid, issue }) => !valid && issue === undefined);
    return [...byIssue.values(), ...breaking];
  }

  /** The schema as one column, whose values are the cases of its own suite. */
  toCodec(): Codec {
    const generateWith: Generator = (request, filters) =>
      generate({ ...request, spec: { name: "schema", ...request.spec } }, filters);
    const cases = this.read(generateWith(this.request, this.filters));
    if (!cases.some(({ valid }) => valid))
      throw new CasewiseError("the schema accepts no input that was tried");
    const entries = [...cases, ...this.moreInvalid(generateWith, false)].map((each) => ({
      token: this.wholeOf(each.inputs),
      value: each.values,
      make: () => this.judgeCase(each).values,
      label: undefined,
      isValid: each.valid,
    }));
    return entriesCodec(entries);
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

  /** A filter for each field. The combinations of all fields are many, so they get one only where it matters. */
  private validations(): Filter[] {
    const { type, shape = {}, checks = [] } = this.schema._zod.def;
    const fields = Object.entries(shape).map(([name, field]) =>
      validation(field, [name], (inputs) => inputs[name]),
    );
    if (type === "object" && checks.length === 0) return fields;
    return [...fields, validation(this.schema, undefined, (inputs) => this.wholeOf(inputs))];
  }

  private wholeOf(inputs: Tokens): Token {
    return this.isObject || !Object.hasOwn(inputs, WHOLE) ? inputs : inputs[WHOLE]!;
  }
}

function validation(
  schema: Schema,
  columns: string[] | undefined,
  partOf: (inputs: Tokens) => Token | undefined,
): Filter {
  function accepts(inputs: Tokens) {
    const part = partOf(inputs);
    return (
      parseWith(schema, part === undefined ? part : fromJson(schema, part)).issue === undefined
    );
  }
  return {
    name: columns ? `the schema of ${columns}` : "the schema",
    columns,
    reports: true,
    answer(question) {
      const invalid = invalidRowsOf(question);
      const rowAt = rowsOf(question, (_, token) => token);
      return question.rows.map((_, at) => (invalid.has(at) ? null : accepts(rowAt(at))));
    },
  };
}
