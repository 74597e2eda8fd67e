// The package's main function: from columns and options, through the engine, to rows.

import { basename, relative } from "node:path";

import { type Caller, callerOf, memoryFile } from "./caller.js";
import { type Case, type Row, type ValidCase, toRow } from "./case.js";
import {
  type AnyFields,
  type ColumnLike,
  type ValidFields,
  type ZodSchema,
  builtCodec,
} from "./columns/column.js";
import { type Token, isObject, keyOf } from "./engine/json.js";
import { generate } from "./engine/protocol.js";
import { CasewiseError, atCallerOf, mustBe } from "./mistakes.js";
import { type ErrorClass, type Options, type Settings, readOptions } from "./options.js";
import { columnsSource } from "./sources/columns.js";
import { fileSource } from "./sources/file.js";
import type { Generator, ReadCase, Source } from "./sources/source.js";
import { ZodSource, isZodSchema } from "./sources/zod.js";
import { isPlainObject, tagOf } from "./values/kinds.js";
import { show } from "./values/show.js";

type Columns = Record<string, ColumnLike>;
type Location = string | { readonly href: string };
type OnlyValid<Invalid, Rejects> = [Invalid, Rejects] extends [false, undefined] ? true : false;

type RowOf<Valid, Any, Raw, IsOnlyValid> = IsOnlyValid extends true
  ? Row<Valid, ValidCase<Valid, Valid, Raw>>
  : Row<Any, Case<Valid, Any, Raw>>;

type RowsOf<From, IsOnlyValid> = (From extends Location
  ? RowOf<any, any, any, IsOnlyValid>
  : From extends ZodSchema<infer Output, infer Input>
    ? RowOf<Output, unknown, Input, IsOnlyValid>
    : RowOf<ValidFields<From>, AnyFields<From>, ValidFields<From>, IsOnlyValid>)[];

/** What `where` and `include` have to do with. */
type InputsOf<From, IsOnlyValid> = From extends Location
  ? any
  : From extends ZodSchema<unknown, infer Input>
    ? Input
    : IsOnlyValid extends true
      ? ValidFields<From>
      : AnyFields<From>;

/**
 * Chooses a few cases that have every limit of each input, and every pair of two inputs' values.
 * Each row is `[title, inputs, case]`. Only the valid cases are given, unless an option asks for
 * the others.
 *
 * @param from An object of columns, a Zod 4 schema, or the path of a spec.
 * @throws {CasewiseError} For a mistake in the arguments, or if there is no case.
 *
 * @example
 * const rows = cases({ age: integers(18, 120), role: ["admin", "user"] });
 * test.each(rows)("%s", (_title, { age, role }) => {
 *   expect(register(age, role).age).toBe(age);
 * });
 */
export function cases<
  const From extends Columns | ZodSchema | Location,
  Invalid extends boolean = false,
  Rejects extends ErrorClass | undefined = undefined,
>(
  from: From,
  options?: Options<InputsOf<From, OnlyValid<Invalid, Rejects>>, Invalid, Rejects>,
): RowsOf<From, OnlyValid<Invalid, Rejects>>;
export function cases(from: unknown, options: Options = {}): unknown[] {
  return atCallerOf(cases, () => {
    const caller = callerOf(cases);
    const source = sourceOf(from, caller);
    return rowsOf(source, readOptions(options, source), caller);
  });
}

function sourceOf(from: unknown, caller: Caller): Source {
  if (typeof from === "string" || tagOf(from) === "URL")
    return fileSource(String(from), caller.file);
  if (isZodSchema(from)) return new ZodSource(from);
  if (isPlainObject(from) && !builtCodec(from)) return columnsSource(from);
  if (builtCodec(from))
    throw new CasewiseError("a column needs a name, as in cases({ age: integers(18, 120) })");
  throw mustBe(
    "the first argument of `cases`",
    "an object of columns, a Zod schema or a spec's path",
    from,
  );
}

function rowsOf(source: Source, settings: Settings, caller: Caller): Row<unknown>[] {
  const { runsInvalid, rejects } = settings;
  const generateWith: Generator = (request, filters) => {
    // A spec file has a name of its own, and its lock holds its invalid cases too.
    const defaults = request.path
      ? {}
      : { name: basename(caller.file), negatives: runsInvalid ? undefined : "none" };
    const spec = { ...defaults, ...settings.spec, ...request.spec };
    const remember = memoryFile(caller, source.subject);
    return generate({ ...request, spec, remember }, [...filters, ...settings.filters]);
  };

  const suite = source.cases(generateWith, settings);
  for (const { text } of suite.warnings)
    console.warn(`casewise: warning in ${relative(".", caller.file)}: ${text}`);
  const all = suite.cases;
  checkCases(all, settings);

  const context = {
    rejects,
    hasOutcomes: all.some((it) => it.returns !== undefined || it.snapshot || it.reference),
    hasDecimals: Object.values(suite.types).includes("decimal"),
  };
  return all.filter(({ valid }) => valid || runsInvalid).map((each) => toRow(each, context));
}

/** Refuses a suite that would pass without testing what was asked for. */
function checkCases(all: ReadCase[], { included, runsInvalid, rejects }: Settings) {
  if (!all.some(({ valid }) => valid)) {
    throw new CasewiseError(
      "there is no valid case: `where`, `rules` or the schema allow none of the values",
    );
  }
  if (rejects && all.every(({ valid }) => valid)) {
    throw new CasewiseError(
      "`rejects` has no invalid case to check\nhelp: give a column limits or `invalid` values, or add `rules`",
    );
  }
  for (const { inputs, written } of runsInvalid ? [] : included) {
    const [invalid, ...others] = all.filter((each) => holds(each.inputs, inputs));
    if (invalid && [invalid, ...others].every(({ valid }) => !valid)) {
      const problem = `include: ${show(written)} would not run, as ${invalid.reason}`;
      throw new CasewiseError(`${problem}\nhelp: \`invalid: true\` runs the invalid cases too`);
    }
  }
}

/** Whether a case's inputs have all that an entry of `include` gives. */
function holds(whole: Token | undefined, part: Token): boolean {
  if (!isObject(whole) || !isObject(part))
    return whole !== undefined && keyOf(whole) === keyOf(part);
  return Object.entries(part).every(([name, field]) => holds(whole[name], field));
}
