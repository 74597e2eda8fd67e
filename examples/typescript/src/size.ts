/** A size in the largest unit that it fills, rounded down to a tenth, as in `1.5 KiB`. */
export function formatSize(bytes: number, spaced: boolean): string {
  const [unit, factor] =
    bytes >= 1024 ** 2 ? ["MiB", 1024 ** 2] : bytes >= 1024 ? ["KiB", 1024] : ["B", 1];
  return `${Math.floor((bytes / factor) * 10) / 10}${spaced ? " " : ""}${unit}`;
}
