// Makes a filter of a function, and finds out which columns the function reads.
//
// The engine asks about every combination of a filter's columns, so a function that reads two of
// ten columns should be a filter of those two. It gets inputs that notice when it reaches for
// another column. That column is then added, and the request starts again.

import type { Token } from "./json.js";
import { AskAgain, type Filter, type Question } from "./protocol.js";

type Inputs = Record<string, unknown>;

export interface Judge {
  name: string;
  /** Left out, they are found out. */
  columns?: string[] | undefined;
  /** All the columns that there are, where that is known. */
  names?: string[] | undefined;
  reports?: boolean;
  decode(name: string, token: Token): unknown;
  /** `null` for an invalid row to which the function does not apply. */
  verdict(inputs: Inputs, row: { isValid: boolean; columns: string[] }): boolean | null;
}

export class FunctionFilter implements Filter {
  readonly name: string;
  readonly reports: boolean;
  columns: string[] | undefined;
  /** Whether it has allowed a valid row. Until it is asked about one, this is `undefined`. */
  allowsSome: boolean | undefined;
  private readonly judge: Judge;
  private isLearning: boolean;

  constructor(judge: Judge) {
    this.judge = judge;
    this.name = judge.name;
    this.reports = judge.reports ?? false;
    this.isLearning = judge.columns === undefined;
    this.columns = judge.columns ?? [];
    if (!this.isLearning) return;
    try {
      this.watchedVerdict({}, true);
      // It reads nothing, and a filter needs a column.
      this.learn(undefined);
    } catch (signal) {
      if (!(signal instanceof AskAgain)) throw signal;
    }
  }

  answer({ columns, values, rows, invalid }: Question): (boolean | null)[] {
    const invalidRows = new Set(invalid);
    const decoded = columns.map((name, at) => values[at]!.map((it) => this.judge.decode(name, it)));
    return rows.map((row, index) => {
      const present = [...row.entries()].filter(([, pick]) => pick >= 0);
      const inputs = Object.fromEntries(
        present.map(([at, pick]) => [columns[at]!, decoded[at]![pick]]),
      );
      const isValid = !invalidRows.has(index);
      const verdict = this.isLearning
        ? this.watchedVerdict(inputs, isValid)
        : this.judge.verdict(inputs, { isValid, columns });
      if (isValid) this.allowsSome ||= verdict === true;
      return verdict;
    });
  }

  private watchedVerdict(inputs: Inputs, isValid: boolean): boolean | null {
    const columns = this.columns ?? [];
    // Noted as well as thrown, since the function may catch what is thrown.
    const wanted: (string | undefined)[] = [];
    function reach(name?: string | symbol) {
      if (typeof name === "symbol" || (name !== undefined && columns.includes(name))) return;
      wanted.push(name);
      throw new AskAgain();
    }
    const watched = new Proxy(inputs, {
      get: (target, name) => (reach(name), Reflect.get(target, name)),
      has: (target, name) => (reach(name), Reflect.has(target, name)),
      getOwnPropertyDescriptor: (target, name) => (
        reach(name),
        Reflect.getOwnPropertyDescriptor(target, name)
      ),
      ownKeys: (target) => (reach(), Reflect.ownKeys(target)),
    });
    try {
      const verdict = this.judge.verdict(watched, { isValid, columns });
      if (wanted.length === 0) return verdict;
    } catch {
      // Unless it was for a column, it comes again with whole inputs, or was the proxy's fault.
    }
    return this.learn(wanted[0]);
  }

  /** Adds a column. Anything that may be no column, such as `toString`, asks for them all. */
  private learn(name: string | undefined): never {
    const isColumn = (it: string) =>
      this.judge.names?.includes(it) ?? !(it in {} || it === "toJSON");
    this.columns =
      name !== undefined && isColumn(name) ? [...(this.columns ?? []), name] : undefined;
    this.isLearning = this.columns !== undefined;
    throw new AskAgain();
  }
}
