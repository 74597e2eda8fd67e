// Prints the examples that fast-check would try. Arguments: domain, seed, count.
import { createRequire } from "node:module";

const fc = createRequire(`${process.cwd()}/`)("fast-check");

function arbitraryOf(domain) {
  const { min, max } = domain;
  // Without `size`, fast-check stops at about 10, whatever length is allowed.
  const lengths = { minLength: min, maxLength: max, size: "max" };
  switch (domain.kind) {
    case "choice":
      return fc.constantFrom(...domain.values);
    case "integer":
      return fc.integer({ min, max });
    case "fixed":
      return fc.integer({ min, max }).map((steps) => steps / domain.scale);
    case "date":
      return fc
        .date({ min: new Date(min), max: new Date(`${max}T23:59:59.999Z`), noInvalidDate: true })
        .map((date) => date.toISOString().slice(0, 10));
    case "text":
      return fc.string(lengths);
    case "pattern":
      return fc.stringMatching(new RegExp(domain.pattern));
    case "list":
      return fc.array(arbitraryOf(domain.item), lengths);
    case "union":
      return fc.oneof(...domain.options.map(arbitraryOf));
    case "record": {
      const fields = Object.entries(domain.fields).map(([name, each]) => [name, arbitraryOf(each)]);
      const requiredKeys = Object.keys(domain.fields).filter((name) => !domain.optional.includes(name));
      return fc.record(Object.fromEntries(fields), { requiredKeys });
    }
    default:
      throw new Error(`no arbitrary for ${JSON.stringify(domain)}`);
  }
}

const [domain, seed, numRuns] = process.argv.slice(2).map((argument) => JSON.parse(argument));
const examples = [];
const collect = (example) => void examples.push(example);
fc.assert(fc.property(arbitraryOf(domain), collect), { seed, numRuns });
console.log(JSON.stringify(examples));
