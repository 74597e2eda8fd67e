// Columns of dates and times.

import { types } from "node:util";

import type { Token } from "../engine/json.js";
import { CasewiseError, atCallerOf, mustBe } from "../mistakes.js";
import { show } from "../values/show.js";
import { instantToken } from "../values/tokens.js";
import { type Column, simpleCodec, toColumn } from "./column.js";
import { type RangeArguments, readRanges } from "./ranges.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const DAY = /^\d{4}-\d\d-\d\d$/;

/**
 * Days: each limit, its neighbours and the middle. Those beyond a limit are invalid. Each is a
 * `Date` at midnight in UTC, as `new Date("2024-02-29")` is, or at local midnight if the limits are
 * written like `new Date(2024, 1, 29)`. The step is in days.
 *
 * @example
 * dates("2023-01-01", "2025-12-31")
 */
export function dates(...range: RangeArguments<Date | string, number>): Column<Date> {
  return atCallerOf(dates, () => {
    const { limits, step, toSpec } = readRanges("dates", range);
    const wrong = limits.find((limit) => typeof limit === "string" && !isDay(limit));
    if (wrong !== undefined)
      throw mustBe("a limit of `dates`", 'a day that exists, like "2024-02-29"', wrong);
    const given = limits.filter(isDate);
    const isLocal = !given.every(isUtcMidnight);
    if (isLocal && !given.every(isLocalMidnight)) {
      const problem = "the limits of `dates` must all be midnights, in UTC or here";
      throw new CasewiseError(
        `${problem}, but are ${show(given)}\nhelp: \`datetimes\` takes any time`,
      );
    }
    const values = toSpec(encodeDay, readStep(step));
    return toColumn({
      spec: { type: "date", values },
      decode: (token) => new Date(`${token}T00:00:00${isLocal ? "" : "Z"}`),
      encode: encodeDay,
      show: String,
    });
  });
}

/**
 * Instants, as `Date`s: each limit, its neighbours and the middle. Those beyond a limit are
 * invalid. As for `new Date`, a time without a zone is local, and a day alone is its midnight in
 * UTC. The step is in seconds, or like `"15m"`.
 *
 * @example
 * datetimes("2024-03-31T00:00:00Z", "2024-03-31T03:00:00Z", { step: "30m" })
 */
export function datetimes(...range: RangeArguments<Date | string, number | string>): Column<Date> {
  return atCallerOf(datetimes, () => {
    const { step, toSpec } = readRanges("datetimes", range);
    const values = toSpec(encodeInstant, readStep(step));
    const decode = (token: Token) => new Date(String(token));
    return toColumn({
      spec: { type: "datetime", values },
      decode,
      encode: encodeInstant,
      show: String,
    });
  });
}

/**
 * Times of day, as strings that are written like the limits: each limit, its neighbours and the
 * middle. Those beyond a limit are invalid. The step is in seconds, or like `"15m"`.
 *
 * @example
 * times("09:00", "17:30")
 */
export function times(...range: RangeArguments<string, number | string>): Column<string> {
  return atCallerOf(times, () => {
    const { step, toSpec } = readRanges("times", range);
    const values = toSpec(encodeTime, readStep(step));
    return toColumn(
      simpleCodec({ spec: { type: "time", values }, decode: String, encode: encodeTime }),
    );
  });
}

function encodeDay(value: unknown): Token {
  if (typeof value === "string") return value;
  if (isDate(value) && isUtcMidnight(value)) return value.toISOString().split("T")[0]!;
  if (!isDate(value) || !isLocalMidnight(value)) {
    throw mustBe("a value of `dates`", 'a Date at midnight, or like "2024-02-29"', value);
  }
  const day = new Date(0);
  day.setUTCFullYear(value.getFullYear(), value.getMonth(), value.getDate());
  return encodeDay(day);
}

function encodeInstant(value: unknown): Token {
  if (typeof value === "string") return DAY.test(value) ? `${value}T00:00:00Z` : value;
  if (isDate(value)) return instantToken(value);
  throw mustBe("a value of `datetimes`", 'a Date, or like "2024-02-29T12:00:00Z"', value);
}

function encodeTime(value: unknown): Token {
  if (typeof value === "string") return value;
  throw mustBe("a value of `times`", 'like "09:30"', value);
}

function readStep(step: unknown): Token | undefined {
  if (step === undefined || typeof step === "string") return step;
  if (typeof step === "number" && Number.isFinite(step)) return step;
  throw mustBe("`step`", "a number", step);
}

function isDate(value: unknown): value is Date {
  return types.isDate(value) && !Number.isNaN(value.getTime());
}

/** `Date` takes 30 February for a day of March. */
function isDay(text: string): boolean {
  return DAY.test(text) && new Date(text).getUTCDate() === Number(text.slice(-2));
}

function isUtcMidnight(date: Date): boolean {
  return date.getTime() % DAY_MS === 0;
}

/** Where the clocks skip midnight, the day starts at one o'clock. */
function isLocalMidnight(date: Date): boolean {
  return new Date(date).setHours(0, 0, 0, 0) === date.getTime();
}
