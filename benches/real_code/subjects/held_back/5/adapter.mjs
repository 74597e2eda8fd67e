export function call({ default: percentile }, { percentiles, list }) {
  return percentile(percentiles, list);
}
