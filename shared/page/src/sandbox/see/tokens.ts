/** Errs on the high side: digits, punctuation and most scripts other than Latin tokenize badly. */
export function tokenCost(code: number): number {
  if (code > 0x7ff) return 1.5;
  if (code > 0x7f) return 0.8;
  if (code >= 97 && code <= 122) return 0.25;
  return code === 32 ? 0.2 : code >= 65 && code <= 90 ? 0.5 : 0.8;
}

export function tokensIn(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += tokenCost(text.charCodeAt(index));
  return Math.ceil(tokens);
}
