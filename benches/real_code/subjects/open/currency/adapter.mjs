export function call({ default: currency }, { value, count, ...options }) {
  return currency(value, options)
    .distribute(count)
    .map((share) => share.format());
}
