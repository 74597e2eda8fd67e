// Compares a result with a spec's outcome, by the very code that emitted tests carry.

import {
  amount,
  containing,
  exactly,
  matches,
  moment,
  near,
  special,
} from "../../../spec-core/support/typescript/results.js";
import { plainValue } from "./columns/column.js";
import { type Token, digitsOf, isNonFinite, isObject } from "./engine/json.js";
import type { EngineCase } from "./engine/protocol.js";
import { mapFields } from "./values/kinds.js";
import { show } from "./values/show.js";

const MOMENT = /^(\d{4}-\d\d-\d\d|\d\d:\d\d)/;

/** What is wrong with a result, if anything. With `hasDecimals`, a number may come as a string. */
export function mismatchOf(
  result: unknown,
  row: EngineCase,
  hasDecimals: boolean,
): string | undefined {
  // `margin` has the shape of `token`.
  function expectedOf(token: Token, margin: Token | undefined): unknown {
    if (Array.isArray(token)) return token.map((item, at) => expectedOf(item, Object(margin)[at]));
    if (isObject(token)) {
      const fields = mapFields(token, (field, name) => expectedOf(field, Object(margin)[name]));
      return row.partial ? containing(fields) : fields;
    }
    if (typeof token === "string") return expectedText(token);
    const digits = digitsOf(token);
    if (digits === undefined) return token;
    const number = expectedNumber(token, digits, Number(digitsOf(margin) ?? 0));
    return hasDecimals && digits !== "-0.0" ? amount(number) : number;
  }

  if (row.returns === undefined || matches(result, expectedOf(row.returns, row.tolerance)))
    return undefined;
  const wanted = digitsOf(row.returns) ?? show(plainValue(row.returns));
  const margin = typeof row.tolerance === "number" ? ` ± ${row.tolerance}` : "";
  return `must return ${row.partial ? "at least " : ""}${wanted}${margin}, but returned ${show(result)}`;
}

function expectedText(text: string): unknown {
  if (isNonFinite(text)) return special(text);
  return MOMENT.test(text) ? moment(text) : text;
}

function expectedNumber(token: Token, digits: string, margin: number): unknown {
  if (margin > 0) return near(Number(digits), margin);
  if (digits === "-0.0") return special(digits);
  return typeof token === "number" ? token : exactly(digits);
}
