// One conversation with `casewise engine`: a request, its questions to the filters, and the suite.

import { CasewiseError } from "../mistakes.js";
import { show } from "../values/show.js";
import { type Channel, acquire, close, engineFailure, exchange, release } from "./channel.js";
import { type Token, type Tokens, parse, stringify } from "./json.js";

export interface Request {
  spec: Record<string, unknown>;
  path?: string;
  schema?: object;
  remember?: string;
}

/** The engine asks which of some rows may be generated. */
export interface Question {
  columns: string[];
  /** The values of each column. */
  values: Token[][];
  /** A row has an index into each column's values, or -1 where the column is absent. */
  rows: number[][];
  /** The indexes of the rows that hold an invalid value. */
  invalid?: number[];
}

export interface Filter {
  name: string;
  /** Left out, it reads them all. */
  columns?: readonly string[] | undefined;
  /** Whether the engine warns of the combinations that the filter rules out. */
  reports?: boolean;
  /** A verdict for each row. `null`: the filter does not apply to that invalid row. */
  answer(question: Question): (boolean | null)[];
}

/** A filter throws this once it has changed its columns, and the request is sent again. */
export class AskAgain extends Error {}

/** A case as `casewise generate -f json` prints it. */
export interface EngineCase {
  id: string;
  valid: boolean;
  inputs: Tokens;
  reason: string;
  returns?: Token;
  tolerance?: Token;
  partial?: boolean;
  snapshot?: boolean;
  reference?: boolean;
  error?: string;
  known?: string;
}

export interface Suite<Case = EngineCase> {
  cases: Case[];
  warnings: { text: string }[];
  /** Each column's type, by a path such as `address.zip`. */
  types: Record<string, string>;
}

type Answer = Suite | { errors: { text: string }[] };

/** How a conversation ended: with the engine's answer, or with what a filter threw. */
type Ending = Answer | { thrown: unknown };

export function generate(request: Request, filters: Filter[] = []): Suite {
  for (;;) {
    const ending = withChannel((channel) => converse(channel, request, filters));
    if ("cases" in ending) return ending;
    if ("errors" in ending)
      throw new CasewiseError(ending.errors.map(({ text }) => text).join("\n\n"));
    if (!(ending.thrown instanceof AskAgain)) throw ending.thrown;
  }
}

function withChannel<T>(use: (channel: Channel) => T): T {
  const channel = acquire();
  try {
    const result = use(channel);
    release(channel);
    return result;
  } catch (error) {
    // Whatever state it is in, the next call must not read this one's answer.
    close(channel);
    throw error;
  }
}

function converse(channel: Channel, request: Request, filters: Filter[]): Ending {
  const described = filters.map(({ name, columns, reports }) => ({ name, columns, reports }));
  let reply = send(channel, stringify({ ...request, filters: described }));
  while ("ask" in reply) {
    let answers;
    try {
      answers = filters[reply.ask]!.answer(reply);
    } catch (thrown) {
      send(channel, JSON.stringify({ stop: true }));
      return { thrown };
    }
    reply = send(channel, JSON.stringify({ answers }));
  }
  return reply;
}

function send(channel: Channel, request: string): Answer | (Question & { ask: number }) {
  const line = exchange(channel, request);
  try {
    const reply = Object(parse(line));
    if ("ask" in reply || "cases" in reply || "errors" in reply) return reply;
  } catch {
    // It is no more use than JSON of another shape.
  }
  throw engineFailure(`it printed ${show(line)}`);
}
