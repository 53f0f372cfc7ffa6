// The flat tree: the DOM as it is drawn, with open shadow roots and slots resolved.

export const VISIBLE = { visibilityProperty: true };

export const isElement = (node: Node): node is Element => node.nodeType === 1;
export const isText = (node: Node): node is Text => node.nodeType === 3;

export const isFrame = (element: Element): element is HTMLIFrameElement =>
  element.localName === "iframe" || element.localName === "frame";

export const isInput = (element: Element, ...types: string[]): element is HTMLInputElement =>
  element instanceof HTMLInputElement && (!types.length || types.includes(element.type));

export function parentOf(node: Node): Element | null {
  return (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host ?? null;
}

export function eachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) return assigned.forEach(visit);
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) visit(child);
}

/** The nearest of `element` and its ancestors that passes `test`. */
export function closest(element: Element | null, test: (candidate: Element) => unknown): Element | undefined {
  for (let at = element; at; at = parentOf(at)) if (test(at)) return at;
  return undefined;
}

export const contains = (outer: Element, inner: Element | null): boolean => !!closest(inner, (at) => at === outer);

/** `root` and every open shadow root below it. */
export function rootsBelow(root: Document | ShadowRoot): (Document | ShadowRoot)[] {
  const roots = [root];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const { shadowRoot } = node as Element;
    if (shadowRoot) roots.push(...rootsBelow(shadowRoot));
  }
  return roots;
}

export const queryAll = (css: string): Element[] =>
  rootsBelow(document).flatMap((root) => [...root.querySelectorAll(css)]);

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element || contains(inner, element)) break;
    element = inner;
  }
  return element;
}

/** Whether it is laid out and not hidden by style. It may still have no size. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility(VISIBLE)) return true;
  const parent = parentOf(element);
  return !!parent && getComputedStyle(element).display === "contents" && isRendered(parent);
}

/** Whether it has no size and clips what it holds, as a list kept only for screen readers does. */
export function isCollapsed(element: Element | null): boolean {
  if (!element || element.clientWidth || element.clientHeight) return false;
  const { overflow, display } = getComputedStyle(element);
  return overflow === "hidden" && display !== "inline" && display !== "contents";
}

/** The boxes in which it can be pointed at: its own, or else its contents'. */
export function boxesOf(element: Element): DOMRect[] {
  const sized = (boxes: DOMRectList): DOMRect[] => [...boxes].filter((box) => box.width > 0 && box.height > 0);
  const own = sized(element.getClientRects());
  if (own.length || getComputedStyle(element).overflow !== "visible") return own;
  if (element.hasAttribute("role") && isCollapsed(parentOf(element))) return own;
  const contents = document.createRange();
  contents.selectNodeContents(element.shadowRoot ?? element);
  return sized(contents.getClientRects());
}

export const isVisible = (element: Element): boolean => isRendered(element) && boxesOf(element).length > 0;

export const labelsOf = (element: Element): HTMLLabelElement[] => [...((element as HTMLInputElement).labels ?? [])];

export const inViewport = (box: DOMRect): boolean =>
  box.top < innerHeight && box.bottom >= 0 && box.right >= 0 && box.left < innerWidth;
