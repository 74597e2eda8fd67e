export function isPostalCode(text: string): boolean {
  return /^\d{3}-?\d{4}$/.test(text);
}
