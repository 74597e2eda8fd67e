import { cases, integers } from "casewise";
import { expect, test } from "vitest";

import { formatSize } from "./size.js";

const boundaries = ["bytes >= 1024", "bytes >= 1024 * 1024"];
const rows = cases({ bytes: integers(0, 10 ** 9), spaced: Boolean }, { boundaries });
test.each(rows)("%s", (_title, { bytes, spaced }) => {
  const text = formatSize(bytes, spaced);
  expect(text).toMatch(spaced ? /^\d+(\.\d)? (Ki|Mi)?B$/ : /^\d+(\.\d)?(Ki|Mi)?B$/);
  expect(parseFloat(text)).toBeLessThan(1024);
});
