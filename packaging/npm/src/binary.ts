// Finds this platform's binary in the package.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Throws if the package has none. */
export function packagedBinary(): string {
  const platform = `${process.platform}-${process.arch}`;
  // The bundle that holds this code is in lib/.
  const binaries = join(__dirname, "..", "binaries");
  const binary = join(
    binaries,
    platform,
    process.platform === "win32" ? "casewise.exe" : "casewise",
  );
  if (existsSync(binary)) return binary;
  const built = existsSync(binaries) ? readdirSync(binaries).join(", ") : "none";
  throw new Error(`this package has no binary for ${platform}; it has ${built}`);
}
