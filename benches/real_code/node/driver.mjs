// The driver that differential.py describes. Arguments: module, adapter.
import { createInterface } from "node:readline";
import { inspect } from "node:util";

process.env.TZ = "UTC";
const [module, { call }] = await Promise.all(process.argv.slice(2).map((path) => import(path)));
const whole = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };

function resultOf(inputs) {
  try {
    return inspect(call(module, inputs), whole);
  } catch (error) {
    return `threw ${error}`;
  }
}

console.log("ready");
for await (const line of createInterface({ input: process.stdin })) {
  const [mutant, batch] = JSON.parse(line);
  globalThis.__stryker__.activeMutant = mutant;
  for (const inputs of batch) process.stdout.write(`${JSON.stringify(resultOf(inputs))}\n`);
}
