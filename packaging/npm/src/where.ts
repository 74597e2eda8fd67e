// Answers the engine's questions with the user's callable `where`.

import { types } from "node:util";

import { FunctionFilter } from "./engine/filters.js";
import type { Filter } from "./engine/protocol.js";
import { CasewiseError, checkName, checkOptions, mustBe } from "./mistakes.js";
import type { Source } from "./sources/source.js";
import { isPlainObject, isThenable } from "./values/kinds.js";
import { show } from "./values/show.js";

const NOT_ASYNC = "`where` must not be async, as `cases` is synchronous";
const FORMS = "an expression, a function or { columns, test }";

type Test = (inputs: object) => unknown;

/** With `runsInvalid`, the test is asked about invalid values too, and may throw on them. */
export function whereFilter(where: unknown, source: Source, runsInvalid: boolean): Filter {
  const { test, columns } = readCallable(where, source.names);
  return new FunctionFilter({
    name: test.name && !["test", "where"].includes(test.name) ? test.name : "where",
    columns,
    names: source.names,
    decode: (name, token) => source.decodeColumn(name, token),
    verdict(inputs, row) {
      if (!row.isValid && !runsInvalid) return null;
      Object.setPrototypeOf(inputs, guardOthers(row.columns));
      try {
        return readVerdict(test(inputs), inputs);
      } catch (error) {
        if (row.isValid || error instanceof CasewiseError) throw error;
        return null;
      }
    },
  });
}

function readCallable(where: unknown, names: string[] | undefined) {
  const given = typeof where === "function" ? { test: where } : where;
  if (!isPlainObject(given)) throw mustBe("`where`", FORMS, where);
  checkOptions(given, ["columns", "test"], "`where`");
  const { test, columns } = given as { test: unknown; columns?: unknown };
  if (typeof test !== "function") throw mustBe("the `test` of `where`", "a function", test);
  if (types.isAsyncFunction(test)) throw new CasewiseError(NOT_ASYNC);
  if (columns === undefined) return { test: test as Test, columns };
  const isNames = Array.isArray(columns) && columns.every((name) => typeof name === "string");
  if (!isNames || columns.length === 0)
    throw mustBe("the `columns` of `where`", "a list of names", columns);
  if (names) for (const name of columns) checkName(name, names, "`where`", "column");
  return { test: test as Test, columns: [...new Set(columns)] };
}

/** A prototype for the inputs, since a misspelt or undeclared column would read as `undefined`. */
function guardOthers(columns: string[]): object {
  return new Proxy(Object.prototype, {
    get(target, name, receiver) {
      const isAsked = typeof name === "string" && !(name in target) && !columns.includes(name);
      if (!isAsked || name === "toJSON") return Reflect.get(target, name, receiver);
      throw new CasewiseError(`\`where\` reads \`${name}\`, but its columns are ${show(columns)}`);
    },
  });
}

function readVerdict(verdict: unknown, inputs: object): boolean {
  if (typeof verdict === "boolean") return verdict;
  if (isThenable(verdict)) {
    // Its rejection would hide this mistake.
    Promise.resolve(verdict).catch(() => {});
    throw new CasewiseError(NOT_ASYNC);
  }
  throw mustBe(`the result of \`where\` for ${show({ ...inputs })}`, "true or false", verdict);
}
