// Calls the test's code for the option `rejects`, and judges how it rejected an invalid case.

import type { ErrorClass } from "./options.js";
import { isThenable, prototypesOf } from "./values/kinds.js";
import { show } from "./values/show.js";

/** What a bug or a failed assertion throws. Being an `Error` does not make it a rejection. */
const ACCIDENTS = /^(Type|Reference|Syntax|(Jest)?Assertion|Casewise|Mismatch)Error$/;
const GLOBAL_CLASSES = /^((Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error|DOMException)$/;
/** Only the messages that no subject would choose, since a `RangeError` is often a rejection. */
const ENGINE_LIMITS = /^Invalid ((typed )?array length|string length|count value)/;
const STACK_OVERFLOW = /^Maximum call stack size exceeded/;
const MISSING_MODULE = /Cannot find (module|package)|Failed to load url/;

export type Call = (inputs: unknown) => unknown;
export type Outcome = { result: unknown } | { thrown: unknown };

/** Synchronous unless the call is not. */
export function attempt(call: Call, inputs: unknown, judge: (outcome: Outcome) => void) {
  let result: unknown;
  try {
    result = call(inputs);
  } catch (thrown) {
    return judge({ thrown });
  }
  if (!isThenable(result)) return judge({ result });
  return Promise.resolve(result).then(
    (awaited) => judge({ result: awaited }),
    (thrown) => judge({ thrown }),
  );
}

/** What is wrong with the outcome of an invalid case, if anything. */
export function wrongRejection(outcome: Outcome, kind: ErrorClass, text: string | undefined) {
  if (!("thrown" in outcome))
    return `must throw ${kind.name}, but returned ${show(outcome.result)}`;
  const { thrown } = outcome;
  const classes = prototypesOf(Object(thrown)).map((prototype) => prototype.constructor.name);
  // By name too, because Jest gives tests other global classes than Node's own functions use.
  const isOfKind =
    thrown instanceof kind || (GLOBAL_CLASSES.test(kind.name) && classes.includes(kind.name));
  const message = String(Object(thrown).message);
  const isAccident =
    STACK_OVERFLOW.test(message) || (kind.name === "Error" && isCrash(thrown, classes, message));
  if (!isOfKind || isAccident) return `must throw ${kind.name}, but crashed with ${show(thrown)}`;
  // Zod and others keep their messages in JSON.
  const hasText =
    !text || [text, JSON.stringify(text).slice(1, -1)].some((it) => message.includes(it));
  return hasText ? undefined : `must be rejected with ${show(text)}, but got ${show(thrown)}`;
}

function isCrash(thrown: unknown, classes: string[], message: string): boolean {
  if (classes.some((name) => ACCIDENTS.test(name))) return true;
  if (classes[0] === "RangeError" && ENGINE_LIMITS.test(message)) return true;
  return "syscall" in Object(thrown) || MISSING_MODULE.test(message);
}
