const DAY_MS = 24 * 60 * 60 * 1000;

/** The year and the day of the year, as in `2024-060`. */
export function formatOrdinal(day: Date): string {
  const year = day.getUTCFullYear();
  const ordinal = (day.getTime() - Date.UTC(year, 0, 1)) / DAY_MS + 1;
  return `${year}-${String(ordinal).padStart(3, "0")}`;
}

export function parseOrdinal(text: string): Date {
  const [year, ordinal] = text.split("-").map(Number);
  if (!(ordinal >= 1 && ordinal <= 366)) throw new RangeError(`no such day: ${text}`);
  return new Date(Date.UTC(year, 0, ordinal));
}
