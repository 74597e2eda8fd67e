export function call({ default: naturalCompare }, { a, b }) {
  return naturalCompare(a, b);
}
