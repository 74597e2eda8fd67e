// What a column is: to the type checker, and to this package.

import { type Token, digitsOf, isObject } from "../engine/json.js";
import { mapFields } from "../values/kinds.js";
import { show } from "../values/show.js";
import type { Wrapped } from "../values/wrappers.js";

const CODEC = Symbol.for("casewise.codec");

/** One input's values, from a builder such as `integers`. `Any` has its invalid values too. */
export interface Column<Valid, Any = Valid> {
  /** For the type checker alone. */
  readonly "~types": { valid: Valid; any: Any };
}

/** A Zod 4 schema, by its shape, so that this package does not depend on Zod. */
export interface ZodSchema<Output = unknown, Input = unknown> {
  readonly _zod: { output: Output; input: Input };
}

/** What may stand for a column: a builder's result, a list, `Boolean`, an enum or a Zod schema. */
export type ColumnLike =
  | Column<unknown>
  | readonly unknown[]
  | BooleanConstructor
  | ZodSchema
  | { readonly [member: string]: string | number };

/** The type of a column's valid values. */
export type ValidOf<C> =
  C extends Column<infer Valid, unknown>
    ? Valid
    : C extends ZodSchema<infer Output>
      ? Output
      : C extends BooleanConstructor
        ? boolean
        : MemberOf<C>;

/** The type of a column's values, valid or not. */
export type AnyOf<C> =
  C extends Column<unknown, infer Any> ? Any : C extends ZodSchema ? unknown : ValidOf<C>;

export type ValidFields<Columns> = {
  -readonly [Name in keyof Columns]: ValidOf<Columns[Name]>;
} & {};
export type AnyFields<Columns> = { -readonly [Name in keyof Columns]: AnyOf<Columns[Name]> } & {};

/** What a case gets from a list, an enum or an object of named values. */
export type MemberOf<Listed> = Unwrapped<
  Listed extends readonly unknown[] ? Listed[number] : Listed[keyof Listed]
>;

type Unwrapped<T> = T extends Wrapped<infer Value> ? Value : Writable<T>;

/** Inferring literal types makes arrays and objects `readonly`, though each case has its own copy. */
type Writable<T> = T extends
  readonly [] | readonly [unknown, ...unknown[]] | Record<string, unknown>
  ? { -readonly [Key in keyof T]: Writable<T[Key]> }
  : T;

/** Describes a column to the engine, and translates between its tokens and the user's values. */
export interface Codec {
  /** The column as in a spec, without its name. */
  spec: Record<string, unknown>;
  /** A new value on each call. */
  decode(token: Token): unknown;
  /** For a value in `include`. */
  encode(value: unknown): Token;
  /** For a title. */
  show(token: Token): string;
}

export function toColumn<Valid, Any>(codec: Codec): Column<Valid, Any> {
  return Object.freeze({ [CODEC]: codec }) as unknown as Column<Valid, Any>;
}

/** The codec of a builder's result. */
export function builtCodec(column: unknown): Codec | undefined {
  return Object(column)[CODEC];
}

/** A codec whose values show themselves. */
export function simpleCodec(parts: Omit<Codec, "show">): Codec {
  return { ...parts, show: (token) => show(parts.decode(token)) };
}

/** The token as `JSON.parse` would give it. */
export function plainValue(token: Token): unknown {
  if (Array.isArray(token)) return token.map(plainValue);
  if (isObject(token)) return mapFields(token, plainValue);
  const digits = digitsOf(token);
  return digits === undefined ? token : Number(digits);
}
