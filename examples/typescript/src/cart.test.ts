import { cases, integers, lists, records } from "casewise";
import { expect, test } from "vitest";

import { CENTS, Cart } from "./cart.js";

const line = records({ product: ["tea", "mug"], quantity: integers(1, 99) });
test.each(cases({ lines: lists(line, { maxSize: 10 }) }))("%s", (_title, { lines }) => {
  const cart = new Cart();
  for (const each of lines) cart.add(each);
  expect(cart.total).toBe(lines.reduce((sum, it) => sum + CENTS[it.product] * it.quantity, 0));
});
