// What `cases` needs from its first argument, whatever that is.

import type { Token } from "../engine/json.js";
import type { EngineCase, Filter, Request, Suite } from "../engine/protocol.js";

export interface Source {
  /** Tells this call's suite from the others of its test file. */
  subject: string;
  /** The names of the top-level columns, where they are known before the engine has answered. */
  names?: string[];
  /** One column's value, for a callable `where`. */
  decodeColumn(name: string, token: Token): unknown;
  /** Some of the inputs, for `include`. */
  encodeInputs(inputs: unknown): Token;
  /** The suite, with the user's values. It may have invalid cases though they are not wanted. */
  cases(generateWith: Generator, wanted: Wanted): Suite<ReadCase>;
}

export interface Wanted {
  runsInvalid: boolean;
  hasRules: boolean;
}

/** Makes a suite with the user's options, for a request and filters of the source's choice. */
export type Generator = (request: Request, filters: Filter[]) => Suite;

export interface ReadCase extends EngineCase {
  /** The inputs that the test gets. */
  values: unknown;
  /** The inputs before a schema parsed them. */
  raw: unknown;
  /** The inputs for a title. */
  shown: string;
}
