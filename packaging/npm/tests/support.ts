import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import type { Row } from "casewise";
import { onTestFinished } from "vitest";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const BINARY = process.env["CASEWISE"]!;

export function idsOf(rows: Row<unknown, { id: string }>[]): string[] {
  return rows.map(([, , { id }]) => id);
}

/** The hashes of the ids, which alone are the cases' identities. */
export function hashesOf(rows: Row<unknown, { id: string }>[]): string[] {
  return idsOf(rows)
    .map((id) => id.slice(-12))
    .sort();
}

export function inputsOf<Inputs>(rows: Row<Inputs, unknown>[]): Inputs[] {
  return rows.map(([, inputs]) => inputs);
}

/** The values of the column `x`. */
export function xsOf<X>(rows: Row<{ x: X }, unknown>[]): X[] {
  return rows.map(([, { x }]) => x);
}

/** A folder for one test, laid out as if Casewise and the runners were installed there. */
export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), "casewise-"));

  constructor(files: Record<string, string> = {}) {
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
    for (const part of ["package.json", "lib"]) {
      const to = this.path(`node_modules/casewise/${part}`);
      cpSync(join(REPOSITORY, "packaging/npm", part), to, { recursive: true });
    }
    for (const name of readdirSync(join(REPOSITORY, "node_modules"))) {
      if (name === "casewise" || name.startsWith(".")) continue;
      symlinkSync(
        join(REPOSITORY, "node_modules", name),
        this.path(`node_modules/${name}`),
        "junction",
      );
    }
    for (const [name, text] of Object.entries({ "package.json": "{}", ...files }))
      this.write(name, text);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, text: string): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text, { mode: 0o755 });
    return this.path(name);
  }

  run(command: string, words: string[], variables: Record<string, string> = {}) {
    const own = Object.entries(process.env).filter(([name]) => !name.startsWith("VITEST"));
    const env = { ...Object.fromEntries(own), NO_COLOR: "1", ...variables };
    const done = spawnSync(command, words, {
      cwd: this.folder,
      env,
      encoding: "utf8",
      timeout: 150_000,
    });
    return { status: done.status, stdout: done.stdout, output: done.stdout + done.stderr };
  }

  node(words: string[], variables: Record<string, string> = {}) {
    return this.run(process.execPath, words, variables);
  }
}
