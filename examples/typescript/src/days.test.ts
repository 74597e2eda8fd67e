import { cases, dates } from "casewise";
import { expect, test } from "vitest";

import { formatOrdinal, parseOrdinal } from "./days.js";

test.each(cases({ day: dates("2023-01-01", "2024-12-31") }))("%s", (_title, { day }) => {
  expect(parseOrdinal(formatOrdinal(day))).toEqual(day);
});
