#!/usr/bin/env node
// Runs this platform's binary, and ends as it does.

import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";

const BAD_INPUT = 2;

const platform = `${process.platform}-${process.arch}`;
const isWindows = process.platform === "win32";
const binaries = fileURLToPath(new URL("binaries", import.meta.url));
const binary = join(binaries, platform, isWindows ? "casewise.exe" : "casewise");

/** @param {string} message */
function fail(message) {
  console.error(`error: ${message}\n |\n = help: build Casewise here with \`cargo install\``);
  process.exit(BAD_INPUT);
}

if (!existsSync(binary)) {
  const built = existsSync(binaries) ? readdirSync(binaries).join(", ") : "none";
  fail(`this package has no binary for ${platform}; it has ${built}`);
}

// A terminal sends Ctrl-C to the binary too, and would make it see two.
const fromTerminal = isWindows || [0, 1, 2].some(isatty);
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
process.on("SIGINT", () => fromTerminal || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill(isWindows ? "SIGTERM" : "SIGHUP"));
child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}`));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
