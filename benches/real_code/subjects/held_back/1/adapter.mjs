export function call({ default: bytes }, { value, ...options }) {
  return bytes.format(value, options);
}
