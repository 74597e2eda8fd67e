// Finds out which test file is calling, and where `casewise explain` will look for its suites.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** How many suites each test file has asked for, with the same columns. */
const counts = new Map<string, number>();

export interface Caller {
  /** The file with the call. */
  file: string;
  /** It and the user's other files on the stack, as a helper may serve several test files. */
  files: string[];
}

export function callerOf(entry: Function): Caller {
  const names = callSites(entry).map((site) => site.getFileName() ?? "");
  const paths = names.map((name) => (name.startsWith("file:") ? fileURLToPath(name) : name));
  const files = paths.filter((path) => isAbsolute(path) && !path.includes("node_modules"));
  return { file: paths.find(isAbsolute) ?? resolve("cases"), files };
}

/** A file for the engine to keep a suite in. Editing the test's values or lines keeps its name. */
export function memoryFile(caller: Caller, subject: string): string {
  const hash = createHash("sha256").update([...caller.files, subject].join("\n"));
  const key = hash.digest("hex").slice(0, 16);
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return join(projectFolder(), "node_modules", ".cache", "casewise", `${key}-${count}.json`);
}

function projectFolder(): string {
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (existsSync(join(folder, "package.json"))) return folder;
    if (dirname(folder) === folder) return process.cwd();
  }
}

/** V8's own frames, which cost far less than the text that a runner maps to its sources. */
function callSites(entry: Function): NodeJS.CallSite[] {
  const prepare = Error.prepareStackTrace;
  const holder: { stack?: unknown } = {};
  try {
    Error.prepareStackTrace = (_, sites) => sites;
    Error.captureStackTrace(holder, entry);
    return Array.isArray(holder.stack) ? holder.stack : [];
  } finally {
    Error.prepareStackTrace = prepare;
  }
}
