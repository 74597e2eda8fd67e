export function call({ default: QuickLRU }, { maxSize, operations }) {
  const cache = new QuickLRU({ maxSize });
  const results = operations.map(({ op, key, value, size }) => {
    const result = op === "resize" ? cache.resize(size) : cache[op](key, value);
    return [result === cache ? "itself" : result, cache.size];
  });
  return [results, [...cache.entriesAscending()]];
}
