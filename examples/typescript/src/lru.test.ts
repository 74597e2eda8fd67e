import { cases, lists, records } from "casewise";
import { expect, test } from "vitest";

import { LruCache } from "./lru.js";

const steps = lists(records({ call: ["get", "set"], key: ["a", "b", "c"] }));
test.each(cases({ capacity: [1, 2], steps }))("%s", (_title, { capacity, steps }) => {
  const [cache, model] = [new LruCache<string, number>(capacity), [] as string[]];
  for (const { call, key } of steps) {
    cache[call](key, 1);
    if (model.includes(key)) model.push(...model.splice(model.indexOf(key), 1));
    else if (call === "set" && model.push(key) > capacity) model.shift();
    expect(cache.keys()).toEqual(model);
  }
});
