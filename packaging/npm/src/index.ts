export { cases } from "./cases.js";
export { lists, optional, records } from "./columns/collections.js";
export { values } from "./columns/listed.js";
export { dates, datetimes, times } from "./columns/moments.js";
export { decimals, floats, integers } from "./columns/numbers.js";
export { text } from "./columns/text.js";
export { CasewiseError } from "./mistakes.js";
export { fresh, labelled } from "./values/wrappers.js";

export type { Case, InvalidCase, Row, ValidCase } from "./case.js";
export type { ListOptions } from "./columns/collections.js";
export type { AnyOf, Column, ColumnLike, ValidOf } from "./columns/column.js";
export type { RangeOptions } from "./columns/ranges.js";
export type { TextOptions } from "./columns/text.js";
export type { Options, Where } from "./options.js";
export type { Wrapped } from "./values/wrappers.js";
