// JSON whose numbers keep all their digits, in both directions.

/** A value as the engine knows it. A case's id is a hash of its tokens. */
export type Token = null | boolean | number | string | Token[] | Tokens;
export type Tokens = { [key: string]: Token };

/** The one key of an object that stands for a number which no float holds. */
const DIGITS = "\0digits";
const WRITTEN_DIGITS = /\{"\\u0000digits":"([^"]+)"\}/g;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i;

/** A number that is `coefficient` times ten to the `exponent`. */
export interface Decimal {
  coefficient: bigint;
  exponent: number;
}

/** The token of a number that is written out, such as `9007199254740993`. */
export function exact(digits: string): Token {
  return { [DIGITS]: digits };
}

/** The digits of a token, if it is a number. */
export function digitsOf(token: unknown): string | undefined {
  if (typeof token === "number") return Object.is(token, -0) ? "-0.0" : String(token);
  return typeof token === "object" && token !== null ? Reflect.get(token, DIGITS) : undefined;
}

export function isWhole(token: Token): boolean {
  return /^-?\d+$/.test(digitsOf(token) ?? "");
}

/** Whether it is the text that stands for NaN or an infinity. */
export function isNonFinite(token: Token): boolean {
  return token === "NaN" || token === "Infinity" || token === "-Infinity";
}

export function isObject(token: unknown): token is Tokens {
  return typeof token === "object" && token !== null && !Array.isArray(token) && !(DIGITS in token);
}

export function parse(line: string): unknown {
  // A float holds any 15 digits.
  if (!/[\d.]{16}/.test(line)) return JSON.parse(line);
  const keepDigits = (text: string) =>
    text.startsWith('"') || fitsFloat(text) ? text : JSON.stringify(exact(text));
  return JSON.parse(line.replace(STRING_OR_NUMBER, keepDigits));
}

export function stringify(message: unknown): string {
  const json = JSON.stringify(message, (_, part) => (Object.is(part, -0) ? exact("-0.0") : part));
  return json.replace(WRITTEN_DIGITS, "$1");
}

/** Equal for tokens that the engine takes as equal: keys have no order, and 1e3 is 1000. */
export function keyOf(token: Token): string {
  const digits = digitsOf(token);
  if (digits !== undefined) return digits === "-0.0" ? digits : normalised(digits);
  if (Array.isArray(token)) return `[${token.map(keyOf)}]`;
  if (!isObject(token)) return JSON.stringify(token);
  const fields = Object.entries(token).map(([name, field]) => keyOf(name) + keyOf(field));
  return `{${fields.sort()}}`;
}

/** Keeps trailing zeros: `"1.50"` is 150 times ten to the -2. */
export function parseDecimal(digits: string): Decimal | undefined {
  const [, sign, whole, fraction = "", power = "0"] = DECIMAL.exec(digits) ?? [];
  if (whole === undefined) return undefined;
  return {
    coefficient: BigInt(sign + whole + fraction),
    exponent: Number(power) - fraction.length,
  };
}

/** Without an exponent, and with at least so many decimal places. */
export function writeDecimal({ coefficient, exponent }: Decimal, leastPlaces = 0): string {
  const places = Math.max(leastPlaces, -exponent, 0);
  const size = coefficient < 0n ? -coefficient : coefficient;
  const digits = String(size * 10n ** BigInt(places + exponent)).padStart(places + 1, "0");
  const fraction = places > 0 ? `.${digits.slice(-places)}` : "";
  return (coefficient < 0n ? "-" : "") + digits.slice(0, digits.length - places) + fraction;
}

function fitsFloat(digits: string): boolean {
  const float = Number(digits);
  return Number.isFinite(float) && normalised(String(float)) === normalised(digits);
}

function normalised(digits: string): string {
  const { coefficient, exponent } = parseDecimal(digits)!;
  const written = String(coefficient);
  const significant = written.replace(/0+$/, "");
  return significant ? `${significant}e${exponent + written.length - significant.length}` : "0";
}
