// The state of the action in progress in this document. A page load is the first one.

import { onSignal, signal } from "../../signals.ts";
import { isElement, isInput } from "../dom.ts";
import { durableSelector } from "../find/durable.ts";
import type { Found } from "../find/find.ts";
import { isPassword, noteAriaChecked } from "../see/aria.ts";
import { Baseline } from "../see/changes.ts";
import { type Opening, opening } from "../text.ts";

export type Expectation = "navigation" | "tab" | "download";

export interface Action {
  /** Whether the document is one that the agent has not been shown. */
  arrived: boolean;
  address: string;
  baseline?: Baseline;
  subject?: Element;
  /** Reads the outcome back once the page has settled. It throws if the action did not take. */
  verify?: () => unknown;
  /** The field whose new value is no news. */
  written?: Element;
  /** Whether something happened that page code hears of only at the next frame. */
  needsFrame: boolean;
  mutated: boolean;
  /** Scripts and stylesheets that it added and that are still on their way. */
  resources: Set<Element>;
  /** Uncut, since this document may not yet have been told of the secret that one holds. */
  errors: Opening[];
  /** Clicks and submissions, which open something unless the page cancels them. */
  requests: { event: Event; element: Element }[];
  expects: Set<Expectation>;
  /** The file input whose chooser it would have opened. */
  chooser?: HTMLInputElement;
  open: boolean;
  /** Counts the waits for it to settle. Only the latest has anybody listening. */
  settling: number;
  /** How many keys and buttons have come up. */
  releases: number;
}

/** What the server is told of the element that an action is about to touch. */
export interface Hit {
  selector: string;
  password: boolean;
  matched?: number;
}

const MAX_ERRORS = 3;

/** A fragment counts only when it is a route. */
export const address = (): string => location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");

function fresh(arrived: boolean): Action {
  return {
    arrived,
    address: address(),
    needsFrame: false,
    mutated: false,
    resources: new Set(),
    errors: [],
    requests: [],
    expects: new Set(),
    open: true,
    settling: 0,
    releases: 0,
  };
}

export let action = fresh(true);
let wake: (() => void) | undefined;
/** Nobody will ask what this step changed. */
let brief = false;

export const setBrief = (isBrief: boolean): void => void (brief = isBrief);

export const onProgress = (listener: () => void): void => void (wake = listener);

function noteMutation({ addedNodes, attributeName, target }: MutationRecord): void {
  action.mutated = true;
  if (attributeName === "aria-checked" && isElement(target) && isInput(target)) noteAriaChecked(target);
  for (const node of addedNodes) {
    if (
      isElement(node) &&
      node.matches("script[src],link[rel=stylesheet][href],link[rel=modulepreload]") &&
      !node.matches("[type*=template],[nomodule]")
    ) {
      action.resources.add(node);
    }
  }
}

export function begin(subject?: Element): void {
  listen();
  signal("begin");
  action.subject = subject;
  action.baseline = new Baseline(noteMutation, brief);
}

export const hitOf = ({ element, matched }: Found): Hit => ({
  selector: durableSelector(element),
  password: isPassword(element),
  matched,
});

/** What the browser is about to do outside this document. Its own events then tell the server how that went. */
export function expectations(): Expectation[] {
  const requested = action.requests.flatMap(({ event, element }) =>
    event.defaultPrevented ? [] : (outcomeOf(element, event) ?? []),
  );
  return [...new Set([...action.expects, ...requested])];
}

function outcomeOf(element: Element, event: Event): Expectation | undefined {
  const attribute = (name: string): string | null =>
    (event as SubmitEvent).submitter?.getAttribute(`form${name}`) ?? element.getAttribute(name);
  const target = attribute("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "_self";
  const isForm = event.type === "submit";
  if (
    isForm ? attribute("method") === "dialog" : !/^(https?|blob|data|about):/.test((element as HTMLAnchorElement).href)
  )
    return undefined;
  if (element.hasAttribute("download")) return "download";
  if (target === "_blank") return "tab";
  // A link to this frame announces itself at once; a form does so only in a later task.
  return isForm || !/^(_self)?$/.test(target) ? "navigation" : undefined;
}

function onRequest(event: Event): void {
  if (!action.open || action.arrived) return;
  const path = event.composedPath() as Element[];
  const [first] = path;
  if (first && event.type === "click" && isInput(first, "file")) {
    // A native chooser would block the browser, and no agent can answer it.
    event.preventDefault();
    action.chooser = first;
    return;
  }
  const element = event.type === "submit" ? first : path.find((at) => at.matches?.("a[href],area[href]"));
  if (element) action.requests.push({ event, element });
}

function onResource({ target }: Event): void {
  if (action.resources.delete(target as Element)) wake?.();
}

function onLeave(): void {
  action.expects.add("navigation");
  wake?.();
}

function onRelease({ isTrusted }: Event): void {
  if (!isTrusted) return;
  action.releases++;
  wake?.();
}

function noteError(text: string, ending: RegExp): void {
  if (action.errors.length >= MAX_ERRORS) return;
  const error = { text, end: text.search(ending) };
  if (!action.errors.map(opening).includes(opening(error))) action.errors.push(error);
}

const onScroll = (): void => void (action.mutated = true);
const onReadyState = (): void => wake?.();

/** Called again for each action, since `document.open()` drops listeners. Adding one twice does nothing. */
function listen(): void {
  addEventListener("click", onRequest, true);
  addEventListener("submit", onRequest, true);
  addEventListener("pointerup", onRelease, true);
  addEventListener("keyup", onRelease, true);
  addEventListener("scroll", onScroll, { capture: true, passive: true });
  document.addEventListener("load", onResource, true);
  document.addEventListener("error", onResource, true);
  document.addEventListener("readystatechange", onReadyState, true);
}

export function watchActions(): void {
  listen();
  addEventListener("beforeunload", onLeave, true);
  onSignal("begin", () => {
    action.baseline?.close();
    action = fresh(false);
    addEventListener("beforeunload", onLeave, true);
  });
  onSignal("end", () => {
    action.baseline?.close();
    action.open = false;
    // While anything listens, the browser must ask the page before each navigation.
    removeEventListener("beforeunload", onLeave, true);
  });
  onSignal("answered", () => {
    action.settling++;
    if (!action.open) begin();
  });
  onSignal("idle", () => wake?.());
  onSignal("leaving", () => expectations().length > 0);
  onSignal("choosing", () => action.open && !action.arrived);
  onSignal("tab", () => void action.expects.add("tab"));
  onSignal("download", () => void action.expects.add("download"));
  onSignal("error", (message) => noteError(`${message}`, /$/));
  // A query can hold a token.
  onSignal("refused", (message) => noteError(`${message}`, /[?#]|$/));
  addEventListener("pageshow", ({ persisted }) => void (persisted && (action = fresh(true))));
  window.navigation?.addEventListener("navigate", ({ destination, downloadRequest }) => {
    if (downloadRequest !== null) action.expects.add("download");
    else if (!destination.sameDocument) onLeave();
  });
  // A router has taken the navigation over.
  window.navigation?.addEventListener("currententrychange", () => action.expects.delete("navigation"));
}
