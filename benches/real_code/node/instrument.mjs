// Puts Stryker's mutants into a file, and prints their diffs.
// Arguments: Stryker's node_modules, file, functions.
import { readFileSync, writeFileSync } from "node:fs";

const [modules, file, ...functions] = process.argv.slice(2);
const { Instrumenter } = await import(`${modules}/@stryker-mutator/instrumenter/dist/src/index.js`);
const { default: babel } = await import(`${modules}/@babel/core/lib/index.js`);
const content = readFileSync(file, "utf8");

/** Where the functions are, with lines from 0. One without a name takes that of its variable. */
function rangesOfFunctions() {
  const ranges = [];
  const missing = new Set(functions);
  const from0 = ({ line, column }) => ({ line: line - 1, column });
  babel.traverse(babel.parse(content, { configFile: false, sourceType: "unambiguous" }), {
    Function({ node, parent }) {
      const label = node.id ?? node.key ?? parent.id ?? parent.left;
      const name = label && content.slice(label.start, label.end);
      if (functions.includes(name)) {
        missing.delete(name);
        ranges.push({ start: from0(node.loc.start), end: from0(node.loc.end) });
      }
    },
  });
  if (missing.size > 0) throw new Error(`${file} has no function ${[...missing].join(", ")}`);
  return ranges;
}

function diffOf({ location: { start, end }, replacement }) {
  const old = content.split("\n").slice(start.line, end.line + 1);
  const changed = old[0].slice(0, start.column) + replacement + old.at(-1).slice(end.column);
  const marked = (mark, lines) => lines.map((line) => mark + line);
  return [`${file}:${start.line + 1}`, ...marked("-", old), ...marked("+", changed.split("\n"))].join("\n");
}

const silent = { debug() {}, info() {}, isDebugEnabled: () => false };
const { files, mutants } = await new Instrumenter(silent).instrument(
  [{ name: file, content, mutate: rangesOfFunctions() }],
  { plugins: null, excludedMutations: [], ignorers: [] },
);
writeFileSync(file, files[0].content);
console.log(JSON.stringify(Object.fromEntries(mutants.map((mutant) => [mutant.id, diffOf(mutant)]))));
