// Loaded through NODE_OPTIONS into each Node process and worker of the server under test.
"use strict";

const { writeFileSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { basename, join } = require("node:path");

// What a package manager fetches to start the server is not the server's own traffic.
const LAUNCHER = /^(npm|npx|pnpm|pnpx|yarn|yarnpkg|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;

if (!LAUNCHER.test(basename(process.argv[1] ?? ""))) {
  require("./guard.cjs").install();
  require("./fetch.cjs").install();
  require("./http.cjs").install();
  syncBuiltinESMExports();
  writeFileSync(join(__dirname, "..", "loaded"), "");
}
