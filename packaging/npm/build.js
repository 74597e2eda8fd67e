// Builds lib/ from src/: `node packaging/npm/build.js`.
//
// The library is one CommonJS file, which `import` and `require` both load, so a project that uses
// both has one copy. Bundling also takes in the comparing code of emitted tests, from spec-core.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "rolldown";

const here = fileURLToPath(new URL(".", import.meta.url));
const lib = join(here, "lib");
const entries = { index: "index.ts", launcher: "launcher.ts", relay: "engine/relay.ts" };

rmSync(lib, { recursive: true, force: true });

const declarations = join(lib, "declarations");
const compiler = join(here, "../../node_modules/typescript/bin/tsc");
const flags = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly"];
execFileSync(process.execPath, [compiler, "--project", here, "--outDir", declarations, ...flags], {
  stdio: "inherit",
});
cpSync(join(declarations, "packaging/npm/src"), lib, { recursive: true });
rmSync(declarations, { recursive: true });

for (const [name, source] of Object.entries(entries)) {
  await build({
    cwd: here,
    input: join(here, "src", source),
    platform: "node",
    // The comparing code has neighbours that use Vitest, and none of them is kept.
    external: ["vitest"],
    treeshake: { moduleSideEffects: false },
    transform: { target: "node18" },
    output: { file: join(lib, `${name}.js`), format: "cjs", strict: true, comments: false },
  });
}
writeFileSync(join(lib, "package.json"), '{ "type": "commonjs" }\n');
