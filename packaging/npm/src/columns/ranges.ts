// Reads the arguments that all builders of ranges share: `(min, max, { step, ranges })`.

import type { Token } from "../engine/json.js";
import { CasewiseError, checkOptions, mustBe } from "../mistakes.js";
import { isPlainObject } from "../values/kinds.js";

/** A limit, which is itself valid. `undefined` or `null` leaves that side open. */
export type Limit<T> = T | null | undefined;

export interface RangeOptions<T, Step> {
  /** The least valid value. */
  min?: Limit<T>;
  /** The greatest valid value. */
  max?: Limit<T>;
  /** How far from a limit its neighbours are. */
  step?: Step | undefined;
  /** Several ranges in place of `min` and `max`, such as `[[9, 12], [14, 18]]`. */
  ranges?: readonly (readonly [min: Limit<T>, max: Limit<T>])[] | undefined;
}

/** Either limit may be left out, and the options may come straight after those that are given. */
export type RangeArguments<T, Step> =
  | [min?: Limit<T>, max?: Limit<T>, options?: RangeOptions<T, Step>]
  | [min: Limit<T>, options: RangeOptions<T, Step>]
  | [options: RangeOptions<T, Step>];

export interface Ranges {
  /** Every limit that is given. */
  limits: unknown[];
  step: unknown;
  /** The column's `values` in a spec. */
  toSpec(encode: (limit: unknown) => Token, step: Token | undefined): object | undefined;
}

export function readRanges(builder: string, given: readonly unknown[]): Ranges {
  const hasOptions = isPlainObject(given.at(-1)) || given.length > 2;
  const options = (hasOptions ? (given.at(-1) ?? {}) : {}) as RangeOptions<unknown, unknown>;
  checkOptions(options, ["min", "max", "step", "ranges"], `\`${builder}\``);
  const placed = hasOptions ? given.slice(0, -1) : given;
  if (placed.length > 2) throw new CasewiseError(`\`${builder}\` takes (min, max, options)`);

  const [min, max] = [placed[0] ?? options.min, placed[1] ?? options.max];
  const { step, ranges } = options;
  const count = [...placed, options.min, options.max].filter(isGiven).length;
  if (count > (ranges === undefined ? [min, max].filter(isGiven).length : 0)) {
    throw new CasewiseError(`\`${builder}\` got its limits twice`);
  }
  const isPair = (range: unknown) => Array.isArray(range) && range.length === 2;
  if (ranges !== undefined && !(Array.isArray(ranges) && ranges[0] && ranges.every(isPair))) {
    throw mustBe("`ranges`", "a list of [min, max]", ranges);
  }

  const limits = (ranges?.flat() ?? [min, max]).filter(isGiven);
  if (limits.some((limit) => limit === Infinity || limit === -Infinity)) {
    const help = `help: leave an open side out, as in ${builder}(0) or ${builder}({ max: 9 })`;
    throw new CasewiseError(`a limit of \`${builder}\` must be finite\n${help}`);
  }
  return {
    limits,
    step,
    toSpec(encode, stepToken) {
      if (limits.length === 0 && stepToken === undefined) return undefined;
      const write = ([low, high]: readonly unknown[]) => ({
        min: isGiven(low) ? encode(low) : undefined,
        max: isGiven(high) ? encode(high) : undefined,
      });
      return { ...(ranges ? { ranges: ranges.map(write) } : write([min, max])), step: stepToken };
    },
  };
}

function isGiven(limit: unknown): boolean {
  return limit !== undefined && limit !== null;
}
