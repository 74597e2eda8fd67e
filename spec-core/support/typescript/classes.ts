// Makes a subject's arguments from plain inputs, where the spec's columns name their classes.

import { show } from "./calls.js";
import { type Untyped, asData } from "./observations.js";

/** The function at `path`, taking plain inputs. A method's instance is the input `self`. */
export function withClasses(home: Untyped, path: string[], plans: Untyped, isMethod: boolean): Untyped {
  const [name, names] = [String(path[path.length - 1]), Object.keys(plans)];
  const owner = path.slice(0, -1).reduce((outer, inner) => memberOf(outer, inner), home);
  if (!(isMethod ? name in Object(owner?.prototype) || typeof owner === "function" : memberOf(owner, name))) return undefined;
  return async function (...given: Untyped[]) {
    const made = given.map((value, at) => built(value, plans[String(names[at])] ?? {}, home));
    const before = made.map((value) => show(asData(value)));
    const self = !isMethod ? owner : names.includes("self") ? made[names.indexOf("self")] : new owner();
    const callee = memberOf(self, name);
    try {
      if (isMethod && name in self && typeof callee !== "function") return callee;
      return await callee.apply(self, made.filter((_, at) => !isMethod || names[at] !== "self"));
    } finally {
      for (const [at, value] of made.entries()) {
        if (value !== given[at] && show(asData(value)) !== before[at]) writeBack(given[at], asData(value));
      }
    }
  };
}

/** `module.exports = f` makes the module itself the default export. */
export function memberOf(owner: Untyped, name: string) {
  return name === "default" && typeof owner === "function" ? owner : owner?.[name];
}

export function built(value: Untyped, whole: Untyped, home: Untyped): Untyped {
  const plan = (whole.anyOf ?? [whole]).find((each = Object()) => isFor(each, value)) ?? {};
  let made = value;
  if (plan.items) made = Array.from(value, (item, at) => built(item, plan.items[Math.min(at, plan.items.length - 1)], home));
  if (plan.fields || plan.others) {
    made = Object.fromEntries(Object.keys(value).map((key) => [key, built(value[key], plan.fields?.[key] ?? plan.others ?? {}, home)]));
  }
  if (!plan.class) return made;
  const kind = plan.class in home || plan.class === "default" ? memberOf(home, plan.class) : Object(globalThis)[plan.class];
  if (plan.fields) return new kind(...Object.keys(plan.fields).map((key) => made[key]));
  if (typeof kind !== "function") return kind[made];
  return plan.class === "BigInt" ? kind(made) : new kind(made);
}

export function isFor(plan: Untyped, value: Untyped) {
  if (value === null || value === undefined) return false;
  if (Array.isArray(value)) return "items" in plan;
  if (typeof value === "object") return "others" in plan || ("fields" in plan && Object.keys(value).every((key) => key in plan.fields));
  return !(plan.items || plan.fields || plan.others) && (plan.valid ?? [value]).includes(value);
}

/** Shows in the input what became of the object that was made from it. */
export function writeBack(plain: Untyped, state: Untyped) {
  if (Array.isArray(plain)) plain.splice(0, plain.length, ...(Array.isArray(state) ? state : (state["(members)"] ?? [state])));
  else if (typeof plain === "object") {
    for (const key of Object.keys(plain)) delete plain[key];
    Object.assign(plain, state);
  }
}
