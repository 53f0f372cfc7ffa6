// The selector languages. Each returns every match, visible or not.

import { closest, eachChild, isElement, isInput, isText, parentOf, queryAll, rootsBelow } from "../dom.ts";
import { Fault } from "../fault.ts";
import { isControl, nameOf, roleOf } from "../see/aria.ts";
import { withNameCache } from "../see/describe.ts";
import { namedApart } from "../see/search.ts";
import { fold } from "../text.ts";

const UNSPOKEN = new Set(["head", "script", "style", "noscript", "template", "textarea"]);
const ROLE = /^([\w-]+)\s*(?:\[\s*name\s*(\*?)=\s*(.*?)\s*\])?$/s;
/** The last descendant combinator that is outside brackets and quotes. */
const LAST_STEP = /^(.*[^\s>+~,])\s+((?:[^\s>+~,[\]()]|\[[^\]]*\]|\([^)]*\))+)$/s;

function unquote(text: string): string | undefined {
  return /^(["'])(.*)\1$/s.exec(text)?.[2]?.replace(/\\(.)/g, "$1");
}

function matchesAcrossRoots(element: Element, css: string): boolean {
  if (element.matches(css)) return true;
  const [, outer, last] = LAST_STEP.exec(css) ?? [];
  return (
    !!outer && !!last && element.matches(last) && !!closest(parentOf(element), (at) => matchesAcrossRoots(at, outer))
  );
}

function byCss(css: string): Element[] {
  return rootsBelow(document).flatMap((root) => {
    const last = root === document ? undefined : LAST_STEP.exec(css)?.[2];
    const found = [...root.querySelectorAll(css)];
    return last
      ? [
          ...new Set([
            ...found,
            ...[...root.querySelectorAll(last)].filter((element) => matchesAcrossRoots(element, css)),
          ]),
        ]
      : found;
  });
}

function byXpath(xpath: string): Element[] {
  const result = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index) as Node);
  return [...new Set(nodes.flatMap((node) => (isElement(node) ? node : (node.parentElement ?? []))))];
}

/** The innermost elements that hold the text, in two tiers: those that say nothing else, then the others. */
function byText(query: string): Element[][] {
  const quoted = unquote(query);
  const wanted = fold(quoted ?? query);
  if (!wanted) throw new SyntaxError("text= needs some text");
  const whole: Element[] = [];
  const partial: Element[] = [];
  const visit = (element: Element): string => {
    if (UNSPOKEN.has(element.localName)) return "";
    const found = whole.length + partial.length;
    let text = element.localName === "br" ? " " : isInput(element, "button", "submit", "reset") ? element.value : "";
    eachChild(element, (child) => void (text += isText(child) ? child.data : isElement(child) ? visit(child) : ""));
    const said = text.length < wanted.length ? "" : fold(text);
    if (!said.includes(wanted)) return text;
    if (said === wanted || found === whole.length + partial.length) {
      (said === wanted ? whole : partial).push(closest(element, (at) => at.localName !== "slot") ?? element);
    }
    // Its ancestors match only by words of their own.
    return "\0";
  };
  if (document.documentElement) visit(document.documentElement);
  return quoted === undefined ? [whole, partial] : [whole];
}

export function byRole(role: string, name?: string, partly = false): Element[] {
  const wanted = fold(name ?? "");
  const word = wanted.split(" ").reduce((longest, next) => (next.length > longest.length ? next : longest));
  const isNamed = (element: Element): boolean => {
    // Names are slow to compute, so rule out by text first where text is all there is.
    if (isControl(element) && !element.textContent?.toLowerCase().includes(word) && !namedApart(element)) return false;
    return partly ? fold(nameOf(element)).includes(wanted) : fold(nameOf(element)) === wanted;
  };
  const candidates = queryAll(CANDIDATES[role] ?? "*");
  return withNameCache(() =>
    candidates.filter((element) => roleOf(element) === role && (name === undefined || isNamed(element))),
  );
}

/** Where the commonest roles can be, which spares a large page the role of every element. */
const CANDIDATES: Record<string, string> = {
  button: "button,input,summary,[role]",
  link: "a,area,[role]",
  textbox: "input,textarea,[contenteditable],[role]",
  checkbox: "input,[role]",
};

/** A label without the colon and the "required" star that forms put around it. */
const bare = (name: string): string => fold(name).replace(/^[* ]+|[*:： ]+$/g, "");

function byRoleQuery(query: string): Element[] {
  const [, role, partly, name] = ROLE.exec(query) ?? [];
  if (!role) throw new SyntaxError('the form is role=button[name="Save"]');
  const wanted = name === undefined ? name : (unquote(name) ?? name);
  const exact = byRole(role.toLowerCase(), wanted, !!partly);
  if (exact.length || partly || !wanted || !bare(wanted)) return exact;
  return byRole(role.toLowerCase(), bare(wanted), true).filter((element) => bare(nameOf(element)) === bare(wanted));
}

/** The matches in tiers. A later tier counts only when no earlier one has a usable element. */
export function match(selector: string): Element[][] {
  const [, engine, query = selector] = /^(css|xpath|text|role)=(.*)$/s.exec(selector) ?? [];
  try {
    if (engine === "text") return byText(query.trim());
    if (engine === "role") return [byRoleQuery(query.trim())];
    return [engine === "xpath" || (!engine && /^\(*\.?\//.test(query)) ? byXpath(query) : byCss(query)];
  } catch (error) {
    const reason = engine === "text" || engine === "role" ? `: ${(error as Error).message}` : "";
    throw new Fault(
      "bad_selector",
      `${JSON.stringify(selector)} is not a valid selector${reason}. Use a ref (e12), CSS, xpath=…, text=… or role=button[name="Save"].`,
    );
  }
}
