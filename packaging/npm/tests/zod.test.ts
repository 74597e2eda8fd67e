import { cases, lists } from "casewise";
import { beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";

import { inputsOf } from "./support.js";

const warn = vi.spyOn(console, "warn");
beforeAll(() => void warn.mockImplementation(() => {}));

const Stay = z
  .object({
    from: z.date().min(new Date("2024-01-01")).max(new Date("2024-12-31")),
    to: z.date().min(new Date("2024-01-01")).max(new Date("2024-12-31")),
    guests: z
      .int()
      .min(1)
      .max(6)
      .refine((count) => count !== 5, "no room for five"),
  })
  .refine(({ from, to }) => from < to, "must end after it starts");

const Tree = z.object({
  size: z.int().min(0).max(3),
  get children() {
    return z.array(Tree).max(2).optional();
  },
});

const SCHEMAS: Record<string, z.core.$ZodType> = {
  refinements: Stay,
  formats: z.strictObject({
    email: z.email(),
    id: z.uuid(),
    site: z.url().optional(),
    day: z.iso.date(),
  }),
  coercion: z.object({
    n: z.coerce.number().min(0).max(9),
    s: z.string().catch(""),
    d: z.coerce.date(),
  }),
  nesting: z.object({
    lines: z.array(z.object({ at: z.date().nullable(), n: z.int64() })).max(2),
    by: z.record(z.string(), z.boolean()),
  }),
  union: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("day"), at: z.date() }),
    z.object({ kind: z.literal("never") }),
  ]),
  tuple: z.tuple([
    z
      .bigint()
      .min(1n)
      .max(2n ** 70n),
    z.enum(["a", "b"]),
  ]),
  scalar: z.number().gt(0).lte(1),
  "a field named value": z.object({ value: z.boolean() }),
  transform: z.object({ word: z.string().min(1).max(4) }).transform(({ word }) => word.length),
  recursion: Tree,
  confirmation: z
    .object({ password: z.string().min(8).regex(/\d/), again: z.string() })
    .refine((it) => it.password === it.again),
  superRefine: z
    .object({ low: z.int().min(0).max(9), high: z.int().min(0).max(9).default(9) })
    .superRefine((it, context) => {
      if (it.low > it.high) context.addIssue("the wrong way round");
    }),
  mini: mini.object({ name: mini.string().check(mini.minLength(2), mini.maxLength(4)) }),
};

test.each(Object.entries(SCHEMAS))("the schema agrees with every label: %s", (_name, schema) => {
  const rows = cases(schema, { invalid: true });
  for (const [, inputs, { valid, raw }] of rows) {
    const parsed = z.safeParse(schema, raw);
    expect({ raw, valid }).toEqual({ raw, valid: parsed.success });
    expect(inputs).toEqual(valid ? parsed.data : raw);
  }
  expect(rows.filter((row) => row[2].valid).length).toBeGreaterThan(1);
  expect(rows.filter((row) => !row[2].valid).length).toBeGreaterThan(1);
  expect(cases(schema).every((row) => row[2].valid)).toBe(true);
});

test("a refinement loses only the pairs that it forbids, and these are reported", () => {
  warn.mockClear();
  const stays = inputsOf(cases(Stay));
  expect(new Set(stays.map(({ from, to }) => `${+from} ${+to}`)).size).toBe(10);
  expect(new Set(stays.map(({ guests }) => guests))).toEqual(new Set([1, 2, 3, 6]));
  expect(warn.mock.calls.join()).toContain("the schema");
});

test("a refinement of a wide object is asked only about the fields that it reads", () => {
  const digit = z.int().min(0).max(9);
  const shape = Object.fromEntries([..."abcdefghij"].map((name) => [name, digit]));
  const isOrdered = vi.fn((it) => it.c <= it.h);
  const inputs = inputsOf(cases(z.object(shape).refine(isOrdered)));
  expect(new Set(inputs.map(({ c, h }) => `${c} ${h}`)).size).toBe(15);
  expect(isOrdered.mock.calls.length).toBeLessThan(300);
});

test("each refinement and each limit of a date gets an invalid case", () => {
  const reasons = cases(Stay, { invalid: true })
    .map(([, , { reason }]) => reason)
    .join("\n");
  for (const part of [
    "guests: no room for five",
    "must end after it starts",
    "from: Too small",
    "to: Too big",
  ]) {
    expect(reasons).toContain(`the schema says ${part}`);
  }
});

test("options apply to a schema's fields", () => {
  const Order = z.object({ count: z.int().min(1).max(50), express: z.boolean(), at: z.date() });
  const rows = cases(Order, {
    rules: "not express or count <= 10",
    where: { columns: ["at"], test: ({ at }) => at.getUTCMonth() !== 11 },
    include: [{ count: 33 }],
    invalid: true,
  });
  const valid = rows.flatMap(([, , it]) => (it.valid ? it.inputs : []));
  expect(valid.map(({ count }) => count)).toContain(33);
  expect(
    valid.filter(({ at, express, count }) => at.getUTCMonth() === 11 || (express && count > 10)),
  ).toEqual([]);
  expect(inputsOf(rows.filter((row) => !row[2].valid))).toContainEqual(
    expect.objectContaining({ count: 11, express: true }),
  );
});

test("a schema may be a column, or an item of one", () => {
  const Name = z
    .string()
    .min(1)
    .max(3)
    .transform((name) => [name]);
  for (const { stay, names } of inputsOf(cases({ stay: Stay, names: lists(Name) }))) {
    expect(Stay.safeParse(stay).success).toBe(true);
    for (const name of names) expect(name).toEqual([expect.stringMatching(/^.{1,3}$/su)]);
  }
});

test("a pipe has the values of its last schema", () => {
  const mails = cases(z.object({ mail: z.string().trim().pipe(z.email()) }));
  expect(mails[0]![1].mail).toContain("@");
  const counts = cases(z.object({ n: z.number().pipe(z.int().min(1000).max(2000)) }));
  expect(counts.map(([, { n }]) => n)).toEqual(expect.arrayContaining([1000, 2000]));
});

test("a schema that transforms keeps the examples that it accepts", () => {
  const code = z
    .string()
    .refine((it) => it === "zq")
    .transform((it) => it.length)
    .meta({ examples: ["zq", 2] });
  expect(cases(z.object({ code })).map(([, , { raw }]) => raw)).toEqual([{ code: "zq" }]);
});

test("z.stringbool() gives both answers", () => {
  const rows = cases(z.object({ debug: z.stringbool() }));
  expect(new Set(rows.map(([, { debug }]) => debug))).toEqual(new Set([true, false]));
});
