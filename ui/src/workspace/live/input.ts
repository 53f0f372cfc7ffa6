/** What a person did, as `POST …/control/input` takes it. Positions are CSS pixels of the page. */
export type Input =
  | { type: "move"; x: number; y: number }
  | { type: "down" | "up"; x: number; y: number; button: number }
  | { type: "wheel"; x: number; y: number; by_x: number; by_y: number }
  | { type: "key"; key: string }
  | { type: "text"; text: string }
  | { type: "dialog"; accept: boolean; text?: string };

/** Adds an input to those waiting. A run of moves, or of turns of the wheel, folds into one. */
export function enqueue(queue: Input[], input: Input): void {
  const last = queue.at(-1);
  if (last?.type === "move" && input.type === "move") Object.assign(last, input);
  else if (last?.type === "wheel" && input.type === "wheel" && last.x === input.x && last.y === input.y) {
    last.by_x += input.by_x;
    last.by_y += input.by_y;
  } else queue.push(input);
}

const NAMED_KEYS = /^(Enter|Tab|Backspace|Delete|Escape|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

type Keystroke = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "isComposing">;

/**
 * A named key or a shortcut. Anything that makes text gives nothing here and arrives as text instead,
 * so that layouts, dead keys, input methods and pasting all work as they do on the person's computer.
 */
export function keyInput({
  key,
  ctrlKey,
  metaKey,
  altKey,
  shiftKey,
  isComposing,
}: Keystroke): Input | undefined {
  // Command on a Mac means what Control does on the node. Control with Alt is AltGr, which makes text.
  const control = ctrlKey || metaKey;
  const shortcut = control && !altKey && key.length === 1 && key.toLowerCase() !== "v";
  if (isComposing || !(shortcut || NAMED_KEYS.test(key))) return undefined;
  const held = { Control: control, Alt: altKey, Shift: shiftKey };
  const modifiers = Object.entries(held).flatMap(([name, down]) => (down ? [name] : []));
  return { type: "key", key: [...modifiers, key === " " ? "Space" : key].join("+") };
}

type Box = Pick<DOMRect, "left" | "top" | "width" | "height">;

/** Where a point on the picture, drawn in `box`, lies in a page of the given size. It stays inside the page. */
export function pagePoint(
  { clientX, clientY }: { clientX: number; clientY: number },
  box: Box,
  page: { width: number; height: number },
): { x: number; y: number } {
  const along = (share: number, length: number): number =>
    Math.max(0, Math.min(Math.floor(length) - 1, Math.round(share * length)));
  return {
    x: along((clientX - box.left) / box.width, page.width),
    y: along((clientY - box.top) / box.height, page.height),
  };
}
