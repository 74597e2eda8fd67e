// Values of a list that come with a name, or with a way to make them.

import { atCallerOf, mustBe } from "../mistakes.js";
import { copy } from "./copy.js";

/** A value of a list, from {@link labelled} or {@link fresh}. A case gets the value itself. */
export interface Wrapped<Value> {
  readonly label: string | undefined;
  /** Gives the value for one case. */
  readonly make: () => Value;
  readonly wrappedByCasewise: true;
}

/**
 * Names a value of a list. Titles, ids and expressions then use the name. A value needs one if it
 * has no name or fields of its own, or if those change from run to run.
 *
 * @example
 * cases({ order: [labelled("ascending", (a, b) => a - b), labelled("descending", (a, b) => b - a)] })
 */
export function labelled<Value>(label: string, value: Wrapped<Value>): Wrapped<Value>;
export function labelled<Value>(label: string, value: Value): Wrapped<Value>;
export function labelled(label: string, value: unknown): Wrapped<unknown> {
  return atCallerOf(labelled, () => {
    if (typeof label !== "string" || !label) throw mustBe("a label", "some text", label);
    return wrap(label, makerOf(value));
  });
}

/**
 * A value of a list that is made by a call for each case, and is never copied. It is for an
 * instance with private state, which no copy can have, and for an object whose identity matters.
 *
 * @example
 * cases({ store: [fresh(() => new MemoryStore()), labelled("disk", fresh(() => new DiskStore(tmp)))] })
 */
export function fresh<Value>(make: () => Value): Wrapped<Value> {
  return atCallerOf(fresh, () => {
    if (typeof make !== "function") throw mustBe("the argument of `fresh`", "a function", make);
    return wrap(undefined, make);
  });
}

export function isWrapped(value: unknown): value is Wrapped<unknown> {
  return typeof value === "object" && value !== null && Object.hasOwn(value, "wrappedByCasewise");
}

/** What gives each case its own instance of a listed value. */
export function makerOf(value: unknown): () => unknown {
  return isWrapped(value) ? value.make : () => copy(value);
}

function wrap<Value>(label: string | undefined, make: () => Value): Wrapped<Value> {
  return { label, make, wrappedByCasewise: true };
}
