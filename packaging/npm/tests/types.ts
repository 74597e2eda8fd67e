// Checked by `tsc`, and never run.

import { test as jestTest } from "@jest/globals";
import {
  cases,
  dates,
  decimals,
  fresh,
  integers,
  labelled,
  lists,
  optional,
  records,
  values,
} from "casewise";
import { expectTypeOf, test } from "vitest";
import { z } from "zod";

enum Level {
  Low,
  High,
}
class Store {
  #items = [];
  get size() {
    return this.#items.length;
  }
}

const rows = cases({
  age: integers(18, 120),
  big: integers(0, 2n ** 64n),
  role: ["admin", "user"],
  start: dates("2024-01-01"),
  price: optional(decimals("0.00")),
  note: optional(["a"], { none: undefined }),
  level: Level,
  flag: Boolean,
  lines: lists(records({ unit: ["kg", "l"], count: integers(1) })),
  shape: [{ sides: [1, 2] }],
  store: [
    new Store(),
    labelled(
      "other",
      fresh(() => new Store()),
    ),
  ],
  order: values({ up: (a: number) => a }),
  name: z.string().transform((name) => name.length),
});
interface Inputs {
  age: number;
  big: bigint;
  role: "admin" | "user";
  start: Date;
  price: string | null;
  note: "a" | undefined;
  level: Level;
  flag: boolean;
  lines: { unit: "kg" | "l"; count: number }[];
  shape: { sides: [1, 2] };
  store: Store;
  order: (a: number) => number;
  name: number;
}

test.each(rows)("%s", (_title, inputs, { valid }) => {
  expectTypeOf(inputs).branded.toEqualTypeOf<Inputs>();
  expectTypeOf(valid).toEqualTypeOf<true>();
});
jestTest.each(rows)("%s", (_title, { role }) => {
  expectTypeOf(role).toEqualTypeOf<"admin" | "user">();
});

const zone = values(["eu"], { invalid: [null] });
test.each(cases({ zone }, { invalid: true }))("%s", (_title, inputs, itsCase) => {
  expectTypeOf(inputs.zone).toEqualTypeOf<"eu" | null>();
  if (itsCase.valid) expectTypeOf(itsCase.inputs.zone).toEqualTypeOf<"eu">();
});
expectTypeOf(cases({ zone })[0]![1].zone).toEqualTypeOf<"eu">();
expectTypeOf(cases({ zone }, { invalid: Math.random() > 0.5 })[0]![1].zone).toEqualTypeOf<
  "eu" | null
>();
cases({ zone }, { rejects: RangeError })[0]![2].run((inputs) =>
  expectTypeOf(inputs.zone).toEqualTypeOf<"eu" | null>(),
);

expectTypeOf(cases({ x: values([1]) }, { invalid: true })[0]![1].x).toEqualTypeOf<1>();

const User = z.object({ name: z.string().transform((name) => name.length) });
expectTypeOf(cases(User)[0]![1]).toEqualTypeOf<{ name: number }>();
expectTypeOf(cases(User)[0]![2].raw).toEqualTypeOf<{ name: string }>();
expectTypeOf(cases(User, { invalid: true })[0]![1]).toBeUnknown();
expectTypeOf(cases("spec.json")[0]![1]).toBeAny();

const people = { age: integers(18, 120), role: values(["admin", "user"]) };
cases(people, {
  where: ({ age, role }) => role === "user" || age > 20,
  include: [{ role: "user" }],
});
cases(people, { where: ["age > 20", { columns: ["age"], test: ({ age }) => age > 20 }] });
cases(
  { zone },
  { invalid: true, where: (inputs) => expectTypeOf(inputs.zone).toEqualTypeOf<"eu" | null>() },
);
// @ts-expect-error: there is no such option.
cases(people, { strenght: 3 });
// @ts-expect-error: there is no such column.
cases(people, { where: { columns: ["aeg"], test: () => true } });
// @ts-expect-error: it is async.
cases(people, { where: async () => true });
// @ts-expect-error: there is no such role.
cases(people, { include: [{ role: "guest" }] });
// @ts-expect-error: a number is no column.
cases({ age: 18 });
