// The command `casewise`: runs this platform's binary, and ends as it does.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";

import { packagedBinary } from "./binary.js";

const BAD_INPUT = 2;

function fail(message: string): never {
  console.error(`error: ${message}\n |\n = help: build Casewise here with \`cargo install\``);
  process.exit(BAD_INPUT);
}

function launch(binary: string) {
  const isWindows = process.platform === "win32";
  // A terminal sends Ctrl-C to the binary too, and would make it see two.
  const fromTerminal = isWindows || [0, 1, 2].some(isatty);
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  process.on("SIGINT", () => fromTerminal || child.kill("SIGINT"));
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  process.on("SIGHUP", () => child.kill(isWindows ? "SIGTERM" : "SIGHUP"));
  child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}

try {
  launch(packagedBinary());
} catch (error) {
  fail((error as Error).message);
}
