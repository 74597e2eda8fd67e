// Columns of strings.

import { types } from "node:util";

import { CasewiseError, atCallerOf, checkCount, checkOptions, mustBe } from "../mistakes.js";
import { tokenOf } from "../values/tokens.js";
import { type Column, plainValue, simpleCodec, toColumn } from "./column.js";

export interface TextOptions {
  /** The least length, in code points. */
  minLength?: number | undefined;
  /** The greatest length, in code points. */
  maxLength?: number | undefined;
  /** What a valid string matches: anywhere in it, unless the pattern is anchored. */
  pattern?: RegExp | string | undefined;
  /** What a valid string is. */
  format?:
    | "email"
    | "uri"
    | "uuid"
    | "date"
    | "time"
    | "date-time"
    | "ipv4"
    | "ipv6"
    | "hostname"
    | undefined;
}

/**
 * Strings: lengths around each limit, matches of the pattern or the format, and near misses, which
 * are invalid.
 *
 * @example
 * text({ minLength: 3, maxLength: 16, pattern: /^[a-z]+$/ })
 * text({ format: "email" })
 */
export function text(options: TextOptions = {}): Column<string> {
  return atCallerOf(text, () => {
    checkOptions(options, ["minLength", "maxLength", "pattern", "format"], "`text`");
    const { minLength, maxLength, pattern, format } = options;
    checkCount("`minLength`", minLength);
    checkCount("`maxLength`", maxLength);
    if (format !== undefined && typeof format !== "string")
      throw mustBe("`format`", "a name", format);
    const limits = { minLength, maxLength, pattern: readPattern(pattern), format };
    const values = Object.values(limits).some((limit) => limit !== undefined) ? limits : undefined;
    const spec = { type: "string", values };
    return toColumn(simpleCodec({ spec, decode: plainValue, encode: (value) => tokenOf(value) }));
  });
}

function readPattern(pattern: unknown): string | undefined {
  if (pattern === undefined || typeof pattern === "string") return pattern;
  if (!types.isRegExp(pattern)) throw mustBe("`pattern`", "a regular expression", pattern);
  // Left out silently, these would change which strings are valid.
  const [flag] = /[^dgu]/.exec(pattern.flags) ?? [];
  if (!flag) return pattern.source;
  const help = "help: write it without flags, as /[a-zA-Z]/ for /[a-z]/i";
  throw new CasewiseError(`the pattern ${pattern} has the flag \`${flag}\`\n${help}`);
}
