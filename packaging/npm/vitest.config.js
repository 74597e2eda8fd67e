// The tests use the built package, so run build.js first. CASEWISE names the binary.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const debugBuild = fileURLToPath(new URL("../../target/debug/casewise", import.meta.url));

export default {
  test: {
    include: ["tests/*.test.ts"],
    env: { CASEWISE: resolve(process.env.CASEWISE ?? debugBuild) },
    // Several tests start whole runners, on a machine that may be busy.
    testTimeout: 180_000,
  },
};
