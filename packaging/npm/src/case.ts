// A row as the test gets it: its title, its inputs, and the case with its checks.

import { plainValue } from "./columns/column.js";
import { mismatchOf } from "./expected.js";
import { CasewiseError, atCallerOf, mustBe } from "./mistakes.js";
import type { ErrorClass } from "./options.js";
import { type Call, attempt, wrongRejection } from "./rejections.js";
import type { ReadCase } from "./sources/source.js";
import { isThenable } from "./values/kinds.js";
import { show } from "./values/show.js";

interface AnyCase<Any> {
  /** A readable part and a hash of the inputs. `casewise explain` finds it in the test's name. */
  readonly id: string;
  /** Why the case is there, such as `age 17 is below the minimum 18`. */
  readonly reason: string;
  /** The reason of a spec's known bug that the case meets. `check` and `run` then expect to fail. */
  readonly known: string | undefined;
  /**
   * Asserts that a result is the spec's outcome for this case, within its tolerance. No result is
   * right for an invalid case.
   */
  readonly check: (result: unknown) => void;
  /**
   * With the option `rejects`, calls the test's code with the inputs. For an invalid case that must
   * throw, or reject with, the class. If the code is async, so is this.
   *
   * @example
   * test.each(rows)("%s", (_title, _inputs, { run }) => run(({ age }) => register(age)));
   */
  readonly run: <Result>(
    call: (inputs: Any) => Result,
  ) => Result extends PromiseLike<unknown> ? Promise<void> : void;
}

/** A case that the subject must accept. */
export interface ValidCase<Valid, Any = Valid, Raw = Valid> extends AnyCase<Any> {
  readonly valid: true;
  readonly inputs: Valid;
  /** The inputs before a Zod schema parsed them. */
  readonly raw: Raw;
  /** What the spec's outcome says that it returns, if there is one. */
  readonly returns: unknown;
}

/** A case that the subject must reject. */
export interface InvalidCase<Any> extends AnyCase<Any> {
  readonly valid: false;
  readonly inputs: Any;
  /** The same as `inputs`. */
  readonly raw: Any;
  /** The text that the rejection must hold, if a rule or the spec has one. */
  readonly error: string | undefined;
}

/** Checking `valid` narrows the type of `inputs`. */
export type Case<Valid = any, Any = Valid, Raw = Valid> =
  ValidCase<Valid, Any, Raw> | InvalidCase<Any>;

/** What `test.each` spreads over a test's parameters. */
export type Row<Inputs, ItsCase = Case<Inputs>> = [title: string, inputs: Inputs, itsCase: ItsCase];

/** What the cases of one suite have in common. */
export interface Context {
  rejects: ErrorClass | undefined;
  hasOutcomes: boolean;
  hasDecimals: boolean;
}

/** Not an `AssertionError`, to which the runners would add an empty diff. */
class MismatchError extends Error {
  override name = "MismatchError";
}

export function toRow(
  read: ReadCase,
  { rejects, hasOutcomes, hasDecimals }: Context,
): Row<unknown> {
  const { id, reason, valid, known, error, values: inputs, raw } = read;
  // A runner shows nothing else of a row, so the title has it all. `casewise explain` takes the text
  // before the id for the name of the test.
  const title = `${id}: ${reason} ${read.shown}`;

  /** A known bug must go wrong, and any other case must not. */
  function conclude(entry: Function, problem: string | undefined, cause?: unknown) {
    const isRight = problem === undefined;
    if (isRight === (known === undefined)) return;
    const text = problem ?? `passes, but is listed as a known bug: ${known}`;
    const message = `${text}\ninputs: ${read.shown}\nreason: ${reason}`;
    const failure = new MismatchError(message, cause === undefined ? {} : { cause });
    Error.captureStackTrace(failure, entry);
    throw failure;
  }

  /** Only the test itself has the runner's snapshot or the reference. */
  function refuseOracle() {
    if (read.returns !== undefined || !(read.snapshot || read.reference)) return;
    const [oracle, matcher] = read.snapshot
      ? ["snapshot", "toMatchSnapshot()"]
      : ["reference", "toEqual(reference(inputs))"];
    throw new CasewiseError(
      `the outcome is a ${oracle}, which only the test can check\nhelp: write expect(result).${matcher}`,
    );
  }

  function check(result: unknown) {
    atCallerOf(check, () => {
      if (isThenable(result))
        throw new CasewiseError("`check` got a promise\nhelp: await it first");
      refuseOracle();
      if (!hasOutcomes)
        throw new CasewiseError("`check` has nothing to compare with, as no case has an outcome");
    });
    const accepted = `must be rejected, but returned ${show(result)}`;
    conclude(check, valid ? mismatchOf(result, read, hasDecimals) : accepted);
  }

  function run(call: Call) {
    const kind = atCallerOf(run, () => {
      if (typeof call !== "function") throw mustBe("the argument of `run`", "a function", call);
      if (!rejects) throw new CasewiseError("`run` needs the option `rejects`");
      return rejects;
    });
    return attempt(call, inputs, (outcome) => {
      const cause = "thrown" in outcome ? outcome.thrown : undefined;
      if (!valid) return conclude(run, wrongRejection(outcome, kind, error), cause);
      if (!("thrown" in outcome)) {
        // Code that returns nothing has asserted for itself.
        if (outcome.result !== undefined) atCallerOf(run, refuseOracle);
        return conclude(run, mismatchOf(outcome.result, read, hasDecimals));
      }
      if (known === undefined) throw outcome.thrown;
    });
  }

  const returns = read.returns === undefined ? undefined : plainValue(read.returns);
  const itsCase = { id, reason, valid, inputs, raw, known, error, returns, check, run } as Case;
  return [title, rejects && !valid ? onlyThroughRun() : inputs, itsCase];
}

/** A test that took these inputs directly would pass on a subject that rejects nothing. */
function onlyThroughRun(): object {
  function refuse(): never {
    const example = "(_title, _inputs, { run }) => run((inputs) => subject(inputs))";
    const error = new CasewiseError(
      `with \`rejects\`, an invalid case goes through \`run\`\nhelp: write ${example}`,
    );
    Error.captureStackTrace(error, refuse);
    throw error;
  }
  return new Proxy({}, { get: refuse, ownKeys: refuse });
}
