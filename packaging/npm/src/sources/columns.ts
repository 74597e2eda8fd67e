// An object of columns as the first argument.

import { codecsOf, columnSpecs, recordCodec } from "../columns/collections.js";
import type { Source } from "./source.js";

export function columnsSource(columns: Record<string, unknown>): Source {
  const codecs = codecsOf(columns);
  const record = recordCodec(codecs);
  const names = [...codecs.keys()];
  return {
    subject: names.join(),
    names,
    decodeColumn: (name, token) => codecs.get(name)!.decode(token),
    encodeInputs: record.encode,
    cases(generateWith) {
      const suite = generateWith({ spec: { columns: columnSpecs(codecs) } }, []);
      const cases = suite.cases.map((each) => {
        const values = record.decode(each.inputs);
        return { ...each, values, raw: values, shown: record.show(each.inputs) };
      });
      return { ...suite, cases };
    },
  };
}
