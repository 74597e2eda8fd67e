export function call({ default: wrap }, { text, ...options }) {
  return wrap(text, options);
}
