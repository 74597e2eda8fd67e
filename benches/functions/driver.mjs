// The first line of input is a script whose value is a function. Each further one has its arguments.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { inspect } from "node:util";
import { createContext, runInContext } from "node:vm";

const [source, ...calls] = readFileSync(0, "utf8").trim().split("\n");
const context = createContext({ require: createRequire(import.meta.url), console: { log() {}, assert() {} } });

for (const call of calls) {
  let ending;
  try {
    context.subject ??= runInContext(JSON.parse(source), context);
    const result = runInContext(`subject(...${call})`, context, { timeout: 500 });
    const text = inspect(result, { depth: null, maxArrayLength: null, maxStringLength: null });
    ending = ["returned", typeof result === "number" && Number.isFinite(result) ? result : text];
  } catch (error) {
    ending = error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? ["hung", null] : ["raised", String(error?.name)];
  }
  console.log(`ENDING ${JSON.stringify(ending)}`);
}
