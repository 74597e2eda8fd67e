// The path of a spec as the first argument. Its inputs are those that an emitted test would pass.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { toBigInt } from "../columns/numbers.js";
import {
  type Token,
  digitsOf,
  isNonFinite,
  isObject,
  isWhole,
  parseDecimal,
  writeDecimal,
} from "../engine/json.js";
import { type Suite, generate } from "../engine/protocol.js";
import { toFloat } from "../values/floats.js";
import { mapFields } from "../values/kinds.js";
import { show } from "../values/show.js";
import { tokenOf } from "../values/tokens.js";
import type { Source } from "./source.js";

/** A relative path starts at the test file, as in an `import`, or else at the working folder. */
export function fileSource(location: string, testFile: string): Source {
  const name = location.startsWith("file:") ? fileURLToPath(location) : location;
  const places = [resolve(dirname(testFile), name), resolve(name)];
  const path = places.find((place) => existsSync(place)) ?? places[0]!;
  const request = { spec: {}, path };
  // A callable `where` is asked before there is a suite, and needs to know the columns' types.
  let unfiltered: Decoder | undefined;
  return {
    subject: path,
    decodeColumn: (column, token) => (unfiltered ??= decoderOf(generate(request)))(token, column),
    encodeInputs: (inputs) => tokenOf(inputs),
    cases(generateWith) {
      const suite = generateWith(request, []);
      const decode = decoderOf(suite);
      const cases = suite.cases.map((each) => {
        const values = mapFields(each.inputs, decode);
        return { ...each, values, raw: values, shown: show(values) };
      });
      return { ...suite, cases };
    },
  };
}

/** Gives the value of a token at a path such as `address.zip`, or `lines[].price` inside a list. */
type Decoder = (token: Token, path: string) => unknown;

function decoderOf({ cases, types }: Suite): Decoder {
  // The floats that each path has exactly, and the paths with whole numbers that no float holds.
  const floats = new Map<string, Set<number>>();
  const wide = new Set<string>();
  for (const { inputs, valid } of cases) {
    const note = (token: Token, path: string) => {
      if (typeof token === "number")
        floats.set(path, (floats.get(path) ?? new Set<number>()).add(token));
      else if (valid && isWhole(token)) wide.add(path);
      return token;
    };
    for (const [name, token] of Object.entries(inputs)) mapLeaves(token, name, note);
  }

  function decodeLeaf(token: Token, path: string): unknown {
    const digits = digitsOf(token);
    const type = types[path];
    if (digits === undefined) {
      const isFloat = (type === "number" || type === "integer") && isNonFinite(token);
      return isFloat ? Number(token) : token;
    }
    if (type === "decimal") return writeDecimal(parseDecimal(digits)!);
    const isWide = wide.has(path) || typeof token !== "number";
    if (isWide && isWhole(token)) return toBigInt(token);
    return toFloat(token, floats.get(path) ?? new Set());
  }
  return (token, path) => mapLeaves(token, path, decodeLeaf);
}

function mapLeaves(token: Token, path: string, change: Decoder): unknown {
  if (Array.isArray(token)) return token.map((item) => mapLeaves(item, `${path}[]`, change));
  if (!isObject(token)) return change(token, path);
  return mapFields(token, (field, name) => mapLeaves(field, `${path}.${name}`, change));
}
