// What a user without a type checker may write, so every function takes anything here.

import * as casewise from "casewise";
import { expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";

const { cases, dates, decimals, floats, integers, labelled, lists, records, text, times, values } =
  casewise as unknown as Record<keyof typeof casewise, (...given: any[]) => any>;
const X = { x: [1, 2], y: [1, 2] };
const ring: unknown[] = [];
ring.push(ring);

// prettier-ignore
test.each<[string | RegExp, () => unknown]>([
  ["there are no columns", () => cases({})],
  ["the first argument of `cases` must be", () => cases([1, 2])],
  ["a column needs a name", () => cases(integers(1, 2))],
  ["x: the list has no valid value", () => cases({ x: [] })],
  ["x: a column must be a list", () => cases({ x: 5 })],
  ["x: a column must be a list", () => cases({ x: integers })],
  ["help: records({ … }) makes objects", () => cases({ x: { min: 1, max: 5 } })],
  ["help: records({ … }) makes objects", () => cases({ x: { pattern: "^a" } })],
  ["write lists(column)", () => cases({ x: [integers(1, 2)] })],
  ["`cases` has no option `strenght`\nhelp: did you mean `strength`?", () => cases(X, { strenght: 3 })],
  ["`text` has no option `max_length`\nhelp: did you mean `maxLength`?", () => text({ max_length: 3 })],
  ["`lists` has no option `length`\nhelp: there are minSize", () => lists([1], { length: 3 })],
  ["`integers` has no option `stpe`", () => integers(1, 9, { stpe: 2 })],
  ["the options of `integers` must be an object, but is 2", () => integers(1, 9, 2)],
  ["`integers` got its limits twice", () => integers(1, 9, { ranges: [[1, 2]] })],
  ["`ranges` must be a list of [min, max]", () => integers({ ranges: [1, 2] })],
  ["must be a whole number, but is 1.5", () => integers(1.5, 9)],
  ["must be a bigint beyond 2 ** 53", () => integers(0, 2 ** 60)],
  ["must be a finite number, but is NaN", () => floats(NaN)],
  ['must be digits, such as "9.99", but is "1,50"', () => decimals("1,50")],
  ["must all be midnights", () => dates(new Date(123_456_789))],
  ["but is Invalid Date", () => dates(new Date(NaN))],
  ['must be like "09:30", but is 9', () => times(9, 17)],
  ["has the flag `i`", () => text({ pattern: /a/i })],
  ["1 is both valid and invalid", () => values([1], { invalid: [1] })],
  ["a function has no name\nhelp: name it", () => cases({ x: [() => 1] })],
  ["a symbol has no description", () => cases({ x: [Symbol()] })],
  ["a value that holds itself", () => cases({ x: [ring] })],
  ["two values look like Symbol(a)", () => cases({ x: [Symbol("a"), Symbol("a")] })],
  ["two values look like a", () => cases({ x: [labelled("a", 1), labelled("a", 2)] })],
  ["zip: the list has no valid value", () => records({ zip: [] })],
  ["`strength` must be 1 to 6", () => cases(X, { strength: 0 })],
  ["`invalid` must be true or false", () => cases(X, { invalid: "yes" })],
  ["`rules` must be an expression", () => cases(X, { rules: () => true })],
  ["`rejects` has no invalid case", () => cases(X, { rejects: Error })],
  ["include: it has no column `xx`", () => cases(X, { include: [{ xx: 1 }] })],
  ["include: x: 3 is not among the listed values", () => cases(X, { include: [{ x: 3 }] })],
  ["include: { x: 0 } would not run", () => cases({ x: integers(1, 9) }, { include: [{ x: 0 }] })],
  ["`where` must not be async", () => cases(X, { where: async () => true })],
  ["`where` must not be async", () => cases(X, { where: () => Promise.reject(new Error()) })],
  ["must be true or false, but is undefined", () => cases(X, { where: () => {} })],
  ["`where` has no column `z`", () => cases(X, { where: { columns: ["z"], test: () => true } })],
  ["`where` has no option `column`", () => cases(X, { where: { column: ["x"], test: () => true } })],
  ['`where` reads `y`, but its columns are ["x"]', () => cases(X, { where: { columns: ["x"], test: ({ y }: any) => y !== 1 } })],
  ["`where` reads `z`", () => cases(X, { where: ({ z }: any) => z !== 1 })],
  ["where", () => cases(X, { where: () => false })],
  ["`check` has nothing to compare with", () => cases(X)[0][2].check(1)],
  ["`run` needs the option `rejects`", () => cases(X)[0][2].run(() => {})],
  ["this schema is of Zod 3", () => cases(z3.object({}))],
  ["an async refinement", () => cases(z.object({ a: z.boolean().refine(async () => true) }))],
  ["no values can be made for z.set()", () => cases(z.object({ a: z.set(z.int()) }))],
  ["help: list values that it accepts under .meta(", () => cases(z.string().refine((it) => it === "zq"))],
  ['a day that exists, like "2024-02-29", but is "2024-02-30"', () => dates("2024-02-30")],
  ['but is "01/02/2024"', () => dates("2024-01-01", "01/02/2024")],
  ["help: leave an open side out, as in integers(0)", () => integers(0, Infinity)],
  ["but is the function `integers`", () => cases({ x: integers })],
  // These come from the engine.
  [/^age: .*9.*3/, () => cases({ age: integers(9, 3) })],
  [/xx.*\^/s, () => cases(X, { where: "xx == 1" })],
  [/^at: .* not .*a time/, () => cases({ at: times("25:00") })],
  ["absent.json", () => cases("absent.json")],
])("%s", (message, call) => {
  let error = new Error("nothing was thrown");
  try {
    call();
  } catch (thrown) {
    error = thrown as Error;
  }
  expect(error.message).toMatch(message);
  expect(error).toBeInstanceOf(casewise.CasewiseError);
  expect(error.message).not.toMatch(/"(name|values|columns)":|constraints/);
  expect(error.stack!.split("\n").find((line) => /^ +at /.test(line))).toContain("mistakes.test.ts");
});
