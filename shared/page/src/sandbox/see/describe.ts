import { beginAriaCaches, endAriaCaches } from "ivya/utils";
import { refOf } from "../refs.ts";
import { clip, shown } from "../text.ts";
import {
  checkedState,
  isControl,
  isDisabled,
  isPassword,
  isReadOnly,
  nameOf,
  nearTexts,
  roleOf,
  valueOf,
} from "./aria.ts";
import { tokensIn } from "./tokens.ts";
import type { Entry } from "./walk.ts";

/** One line of an outline. */
export interface Item {
  ref?: string;
  role: string;
  name: string;
  value?: string;
  state?: State;
  options?: string[];
  /** Nearby text, where the name alone does not tell it from others. */
  near?: string;
  /** In `changes`: it has a new place in the page's order. */
  moved?: boolean;
  tokens?: number;
}

type State = Record<string, boolean | "mixed" | undefined>;

const NAME_LENGTH = 80;
const TEXT_LENGTH = 200;
const NEAR_LENGTH = 50;
const OPTIONS_SHOWN = 8;
const OPTION_LENGTH = 100;
const OPTIONS_LENGTH = 160;

/** Only `checked` and `expanded` are given when false. */
export function stateOf(element: Element): State {
  const checked = checkedState(element);
  const pressable = element.ariaPressed !== null;
  const expanded =
    element.localName === "summary" ? `${element.parentElement?.hasAttribute("open")}` : element.ariaExpanded;
  const password = isPassword(element);
  const sort = element.closest("[aria-sort]")?.ariaSort;
  const flags = {
    pressed: pressable && !!checked,
    selected: element.ariaSelected === "true",
    current: (element.ariaCurrent ?? "false") !== "false",
    ascending: sort === "ascending",
    descending: sort === "descending",
    password,
    filled: password && !!valueOf(element),
    invalid: element.ariaInvalid === "true" || element.matches(":user-invalid"),
    readonly: isReadOnly(element),
    disabled: isDisabled(element),
    draggable: element.getAttribute("draggable") === "true",
  };
  return {
    checked: pressable ? undefined : checked,
    expanded: expanded ? expanded === "true" : undefined,
    ...Object.fromEntries(Object.entries(flags).filter(([, on]) => on)),
  };
}

/** The form that the server reads: the state is flat, and `tokens` is about what the line takes. */
export function priced({ state = {}, ...item }: Item): Item {
  const { ref, role, name, value, options, near } = item;
  const parts = [
    ref,
    role,
    name,
    value,
    near,
    ...(options ?? []),
    ...Object.keys(state).filter((key) => state[key] !== undefined),
  ];
  return { ...item, ...state, tokens: parts.reduce((sum, part) => sum + (part ? tokensIn(shown(part)) + 1 : 0), 1) };
}

export const shownValue = (element: Element): string | undefined =>
  isPassword(element) ? undefined : valueOf(element);

/** Labels are cut late, since `write` needs one whole and long ones often differ only at the end. */
export function optionLabels(options: HTMLOptionElement[], limit: number): string[] {
  const labels = options.slice(0, limit).map(({ label }) => clip(label, OPTION_LENGTH));
  return options.length > limit ? [...labels, `… ${options.length - limit} more`] : labels;
}

function someOptions(select: HTMLSelectElement): string[] {
  const labels = optionLabels([...select.options], OPTIONS_SHOWN);
  return labels.join().length > OPTIONS_LENGTH ? optionLabels([...select.options], OPTIONS_SHOWN / 4) : labels;
}

function describe({ kind, element, text }: Entry, textRefs: boolean): Item {
  if (kind === "text" || kind === "heading") {
    return { ref: textRefs ? refOf(element) : undefined, role: kind, name: clip(text, TEXT_LENGTH) };
  }
  const ref = refOf(element);
  if (kind === "scrollable") {
    return { ref, role: kind, name: clip(element.ariaLabel ?? nameOf(element), 30) };
  }
  const name = clip(nameOf(element), NAME_LENGTH);
  const value = clip(shownValue(element) ?? "", NAME_LENGTH);
  return {
    ref,
    role: kind === "clickable" ? kind : roleOf(element),
    name,
    value: value && value !== name ? value : undefined,
    state: stateOf(element),
    options: element instanceof HTMLSelectElement && element.length ? someOptions(element) : undefined,
  };
}

export function withNameCache<T>(compute: () => T): T {
  beginAriaCaches();
  try {
    return compute();
  } finally {
    endAriaCaches();
  }
}

export interface Style {
  textRefs?: boolean;
  /** Which controls need their nearby text, beside those that share a name with another in the list. */
  near?: (entry: Entry) => boolean;
}

export function describeAll(entries: Entry[], { textRefs = false, near }: Style): Item[] {
  const items = withNameCache(() => entries.map((entry) => describe(entry, textRefs)));
  const namesakes = Map.groupBy(entries, (_, index) => `${items[index]?.role} ${items[index]?.name}`);
  // Links that go to one place need no telling apart.
  const differs = (a: Element, b: Element): boolean =>
    a !== b && (!/^[^#]/.test(a.getAttribute("href") ?? "") || a.getAttribute("href") !== b.getAttribute("href"));
  const unclear = entries.flatMap((entry, index) => {
    const [{ kind, element }, item] = [entry, items[index]];
    if (!item || (kind !== "control" && kind !== "clickable")) return [];
    const wanted =
      near?.(entry) ||
      (!item.name && !item.value) ||
      namesakes.get(`${item.role} ${item.name}`)?.some((other) => differs(element, other.element));
    return wanted ? { element, name: item.name, item } : [];
  });
  const texts = nearTexts(unclear, NEAR_LENGTH);
  unclear.forEach(({ item }, index) => (item.near = texts[index] || undefined));
  return items.map(priced);
}

/** How an error names an element. */
export function mention(element: Element): string {
  const name = clip(nameOf(element), 60);
  const id = element.getAttribute("id") && !isControl(element) ? `#${clip(element.getAttribute("id") ?? "", 40)}` : "";
  return `${refOf(element)} ${roleOf(element)}${id}${name && ` ${JSON.stringify(name)}`}`;
}
