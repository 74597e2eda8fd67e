export function call({ default: parseRange }, { size, header, combine }) {
  return parseRange(size, header, combine === undefined ? undefined : { combine });
}
