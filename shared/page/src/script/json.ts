// The page may have replaced `JSON.stringify` or the array methods, so this uses only syntax and
// the plainest built-ins. It also takes what `JSON.stringify` refuses or loses.

const MAX_DEPTH = 60;
const HEX = "0123456789abcdef";

export function quote(text: string): string {
  // One lone surrogate fails chromedriver's whole reply.
  // oxlint-disable-next-line no-control-regex
  const escaped = text.toWellFormed().replace(/["\\\0-\x1f]/g, (character) => {
    const code = character.charCodeAt(0);
    return `\\u00${HEX[code >> 4]}${HEX[code & 15]}`;
  });
  return `"${escaped}"`;
}

interface Ancestry {
  value: object;
  parent: Ancestry | undefined;
  depth: number;
}

export function toJson(value: unknown, parent?: Ancestry): string {
  if (typeof value === "string" || typeof value === "bigint") return quote(`${value}`);
  if (typeof value === "boolean" || (typeof value === "number" && value - value === 0)) return `${value}`;
  if (typeof value !== "object" || !value) return "null";
  for (let above = parent; above; above = above.parent) if (above.value === value) return '"[circular]"';
  const here = { value, parent, depth: (parent?.depth ?? 0) + 1 };
  if (here.depth > MAX_DEPTH) return '"[too deep]"';
  if ((value as Window).window === value) return '"[window]"';
  if (value instanceof Element) return quote(`<${value.localName}${value.id && ` id="${value.id}"`}>`);
  if (value instanceof Node) return quote(value.nodeValue ?? value.nodeName);
  if (value instanceof Error) return quote(`${value}`);
  let members = "";
  if (Symbol.iterator in value) {
    for (const item of value as Iterable<unknown>) members += `${members && ","}${toJson(item, here)}`;
    return `[${members}]`;
  }
  if ("toJSON" in value && typeof value.toJSON === "function") return toJson(value.toJSON(), here);
  for (const key of Object.keys(value)) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ","}${quote(key)}:${toJson(member, here)}`;
  }
  return `{${members}}`;
}
