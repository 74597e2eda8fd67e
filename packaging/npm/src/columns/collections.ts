// Columns that are made of columns, and the reading of whatever stands for a column.

import { type Token, isObject } from "../engine/json.js";
import {
  CasewiseError,
  atCallerOf,
  checkCount,
  checkFlag,
  checkName,
  checkOptions,
  mustBe,
  within,
} from "../mistakes.js";
import { ZodSource, isZodSchema } from "../sources/zod.js";
import { isPlainObject, mapFields } from "../values/kinds.js";
import { show, showFields, showList } from "../values/show.js";
import { tokenOf } from "../values/tokens.js";
import {
  type AnyFields,
  type AnyOf,
  type Codec,
  type Column,
  type ColumnLike,
  type ValidFields,
  type ValidOf,
  builtCodec,
  plainValue,
  simpleCodec,
  toColumn,
} from "./column.js";
import { listedCodec, membersOf } from "./listed.js";

/** An object with one of these keys is a spec's way to write a column, and no enum. */
const SPEC_KEYS = ["min", "max", "pattern", "format", "type"];
const KINDS_OF_COLUMN = "a list, an enum, Boolean, a Zod schema, or a call such as integers(1, 9)";

export interface ListOptions {
  /** The least number of items. */
  minSize?: number | undefined;
  /** The greatest number of items. */
  maxSize?: number | undefined;
  /** Whether a list with two equal items is invalid. */
  unique?: boolean | undefined;
}

/**
 * Arrays: sizes around each limit, each value of the item, and each kind of item after each other.
 * Longer sequences are not covered, so for a class that has state, make its start a column too.
 *
 * @example
 * lists(records({ price: integers(1, 500), quantity: integers(1, 9) }), { maxSize: 20 })
 */
export function lists<const Item extends ColumnLike>(
  item: Item,
  options: ListOptions = {},
): Column<ValidOf<Item>[], AnyOf<Item>[]> {
  return atCallerOf(lists, () => {
    checkOptions(options, ["minSize", "maxSize", "unique"], "`lists`");
    const { minSize, maxSize, unique } = options;
    checkCount("`minSize`", minSize);
    checkCount("`maxSize`", maxSize);
    checkFlag("`unique`", unique);
    const codec = codecOf(item);
    const limits = { minItems: minSize, maxItems: maxSize, uniqueItems: unique || undefined };
    return toColumn({
      spec: { type: "array", values: { items: codec.spec, ...limits } },
      decode: (token) => (token as Token[]).map(codec.decode),
      encode(value) {
        if (!Array.isArray(value)) throw mustBe("a value of `lists`", "an array", value);
        return value.map(codec.encode);
      },
      show: (token) => showList((token as Token[]).map(codec.show)),
    });
  });
}

/**
 * Objects, whose fields combine like columns. An expression names one as `address.zip`.
 *
 * @example
 * records({ zip: text({ pattern: /^[0-9]{5}$/ }), country: ["DE", "FR"] })
 */
export function records<const Fields extends Record<string, ColumnLike>>(
  fields: Fields,
): Column<ValidFields<Fields>, AnyFields<Fields>> {
  return atCallerOf(records, () => {
    if (!isPlainObject(fields)) throw mustBe("the argument of `records`", "an object", fields);
    return toColumn(recordCodec(codecsOf(fields)));
  });
}

/**
 * A column's values, and `null` too.
 *
 * @example
 * optional(integers(1, 9))
 * optional(["de", "fr"], { none: undefined })
 */
export function optional<const Present extends ColumnLike>(
  column: Present,
  options?: { none?: null },
): Column<ValidOf<Present> | null, AnyOf<Present> | null>;
/** A column's values, and `undefined` too. */
export function optional<const Present extends ColumnLike>(
  column: Present,
  options: { none: undefined },
): Column<ValidOf<Present> | undefined, AnyOf<Present> | undefined>;
export function optional(column: unknown, options: { none?: unknown } = {}): Column<unknown> {
  return atCallerOf(optional, () => {
    checkOptions(options, ["none"], "`optional`");
    const none = "none" in options ? options.none : null;
    if (none !== null && none !== undefined) throw mustBe("`none`", "null or undefined", none);
    const codec = codecOf(column);
    return toColumn({
      spec: { ...codec.spec, nullable: true },
      decode: (token) => (token === null ? none : codec.decode(token)),
      encode: (value) => (value === none ? null : codec.encode(value)),
      show: (token) => (token === null ? show(none) : codec.show(token)),
    });
  });
}

export function codecsOf(columns: Record<string, unknown>): Map<string, Codec> {
  const named = Object.entries(columns);
  if (named.length === 0) throw new CasewiseError("there are no columns");
  return new Map(named.map(([name, column]) => [name, within(name, () => codecOf(column))]));
}

export function columnSpecs(codecs: Map<string, Codec>): object[] {
  return [...codecs].map(([name, codec]) => ({ name, ...codec.spec }));
}

export function recordCodec(codecs: Map<string, Codec>): Codec {
  const fieldsOf = (token: Token) => (isObject(token) ? token : {});
  return {
    spec: { values: { columns: columnSpecs(codecs) } },
    decode: (token) => mapFields(fieldsOf(token), (field, name) => codecs.get(name)!.decode(field)),
    encode(value) {
      if (!isPlainObject(value)) throw mustBe("the value", "an object", value);
      return mapFields(value, (field, name) => {
        checkName(name, [...codecs.keys()], "it", "column");
        return within(name, () => codecs.get(name)!.encode(field));
      });
    },
    show(token) {
      const fields = Object.entries(fieldsOf(token));
      return showFields(fields.map(([name, field]) => [name, codecs.get(name)!.show(field)]));
    },
  };
}

function codecOf(column: unknown): Codec {
  const built = builtCodec(column);
  if (built) return built;
  if (Array.isArray(column) || isEnum(column)) return listedCodec(column);
  if (isZodSchema(column)) return new ZodSource(column).toCodec();
  if (typeof column === "function" && column.name === "Boolean") {
    return simpleCodec({
      spec: { type: "boolean" },
      decode: plainValue,
      encode: (it) => tokenOf(it),
    });
  }
  const { message } = mustBe("a column", KINDS_OF_COLUMN, column);
  const help = "help: records({ … }) makes objects, and values({ … }) takes named values";
  throw new CasewiseError(isPlainObject(column) ? `${message}\n${help}` : message);
}

/** Whether it is what TypeScript makes of an enum, in which each number leads back to a name. */
function isEnum(column: unknown): boolean {
  if (!isPlainObject(column)) return false;
  const members = membersOf(column);
  const isMember = ([, value]: [string, unknown]) =>
    typeof value === "string" || (typeof value === "number" && Object.hasOwn(column, value));
  return members.every(isMember) && !members.every(([name]) => SPEC_KEYS.includes(name));
}
