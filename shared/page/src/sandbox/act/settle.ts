// Waits until an action's effects have landed, then says what they were.

import { signal } from "../../signals.ts";
import { contains, rootsBelow } from "../dom.ts";
import { Fault } from "../fault.ts";
import type { Changes } from "../see/changes.ts";
import { head, type Listing } from "../see/outline.ts";
import { clip } from "../text.ts";
import { nextFrame, nextTask, until } from "../wait.ts";
import { action, address, type Expectation, expectations, onProgress } from "./action.ts";
import { disarm, hasMissed, type Verdict } from "./guard.ts";

export interface Settled {
  loading: boolean;
  expects: Expectation[];
  errors: string[];
  /** For a document that has just arrived. */
  status?: number;
  /** The browser's word for why it shows an error page. */
  failure?: string;
  head?: Listing;
  changes?: Changes;
  verdict?: Verdict;
  outcome?: unknown;
  fault?: { code: string; message: string };
  chooser: boolean;
}

/** How long a parsed page may go on loading images and frames before it is handed over as it is. */
const LOAD_GRACE_MS = 1500;
/** A script or stylesheet that never reports back must not hold the action to its cap. */
const RESOURCE_MS = 2000;
const SHORT_ANIMATION_MS = 1000;
const ERROR_LENGTH = 160;
const RECHECK_MS = 50;
const RELEASE_MS = 50;
/** Later than this after its cap, an answer may find that the server has stopped waiting. */
const LATE_MS = 2000;
const REVEALING =
  /opacity|visibility|transform|translate|scale|height|width|top|left|right|bottom|display|margin|clip/i;

const navigationEntry = (): PerformanceNavigationTiming | undefined =>
  performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;

/** Running animations that will soon end and that move, show or hide something. */
export function transitions(): Element[] {
  const roots = action.baseline?.hasShadowRoots ? rootsBelow(document) : [document];
  return roots
    .flatMap((root) => root.getAnimations())
    .flatMap(({ effect, playState }) => {
      const { target } = effect as KeyframeEffect;
      if (!target || playState !== "running" || Number(effect?.getComputedTiming().endTime) > SHORT_ANIMATION_MS)
        return [];
      return (effect as KeyframeEffect)
        .getKeyframes()
        .some((frame) => Object.keys(frame).some((key) => REVEALING.test(key)))
        ? target
        : [];
    });
}

function isAnimating(): boolean {
  const { subject, mutated } = action;
  // A button's own ripple or press effect changes nothing that matters.
  return mutated && transitions().some((element) => !subject || !contains(subject, element));
}

function isStillLoading(): boolean {
  // Firefox's error pages never finish loading.
  if (!action.arrived || document.readyState === "complete" || /^about:\w+error/.test(document.documentURI))
    return false;
  const parsed = navigationEntry()?.domContentLoadedEventEnd;
  return !parsed || performance.now() < parsed + LOAD_GRACE_MS;
}

/** Whether the page is in the middle of something that may yet uncover or enable an element. */
export const isRestless = (): boolean => signal("restless") || isStillLoading() || transitions().length > 0;

const isBusy = (elapsed = 0): boolean =>
  signal("pending") || isStillLoading() || (action.resources.size > 0 && elapsed < RESOURCE_MS) || isAnimating();

/** A frame is awaited only when page code could run in it. One that was asked for is pending work. */
const wantsFrame = (): boolean => action.needsFrame || ((action.mutated || action.arrived) && signal("observing"));

/** Resolves to false if `cap` ms pass first. */
async function quiet(cap: number): Promise<boolean> {
  const started = performance.now();
  const elapsed = (): number => performance.now() - started;
  for (;;) {
    await nextTask();
    if (wantsFrame() && !isBusy(elapsed())) {
      action.needsFrame = false;
      await nextFrame();
    }
    if (!isBusy(elapsed()) || action.expects.has("navigation")) return true;
    if (elapsed() >= cap) return false;
    await until(RECHECK_MS, onProgress);
  }
}

function failure(): string | undefined {
  const uri = document.documentURI;
  if (uri.startsWith("chrome-error:")) return document.querySelector(".error-code")?.textContent ?? "";
  return /^about:(?:neterror|certerror|blocked|httpsonlyerror)\?e=(\w+)/.exec(uri)?.[1];
}

function readBack(): Pick<Settled, "outcome" | "fault"> {
  try {
    return { outcome: action.verify?.() };
  } catch (error) {
    if (error instanceof Fault) return { fault: { code: error.code, message: error.message } };
    throw error;
  }
}

export interface Settling {
  cap: number;
  /** `auto` is the head of a new page, and otherwise what changed. */
  report: "auto" | "head" | "none";
  /** A document whose expected navigation came to nothing. */
  staying?: number;
}

/** While a navigation is expected, the report is put off and the action stays open. */
export async function settle({ cap, report, staying }: Settling): Promise<Settled> {
  const mine = action;
  const turn = ++mine.settling;
  if (staying === performance.timeOrigin) {
    mine.expects.delete("navigation");
    mine.requests = [];
  }
  const landed = hasMissed() || (await quiet(cap));
  // The server gave this call up at a dialog.
  if (mine !== action || turn !== mine.settling)
    return { loading: !landed, expects: expectations(), errors: [], chooser: false };
  return conclude(report, landed);
}

/** Asked for along with the input. Gives nothing if the page does not see that input end. */
export async function settleOnRelease({
  releases,
  cap,
  report,
}: Settling & { releases: number }): Promise<Settled | undefined> {
  const [mine, started] = [action, performance.now()];
  const elapsed = (): number => performance.now() - started;
  while (!mine.arrived && mine.releases < releases && elapsed() < RELEASE_MS)
    await until(RELEASE_MS - elapsed(), onProgress);
  if (mine.releases < releases) return undefined;
  // The guard must see the rest of the press.
  if (hasMissed()) await nextTask();
  const landed = hasMissed() || (await quiet(cap));
  // The server gives this up at a dialog, which the input may have raised before this began.
  const isAwaited = mine === action && mine.settling === 0 && mine.open && elapsed() < cap + LATE_MS;
  return isAwaited ? conclude(report, landed) : undefined;
}

/** For a command that has itself acted. It must not wait, since a dialog or a new page would lose its answer. */
export async function settleIfQuiet(report: Settling["report"]): Promise<Settled | undefined> {
  const isQuiet = (): boolean => !isBusy() && !wantsFrame() && !expectations().length;
  if (!isQuiet()) return undefined;
  await nextTask();
  return isQuiet() ? conclude(report, true) : undefined;
}

function conclude(report: Settling["report"], landed: boolean): Settled {
  const mine = action;
  const missed = hasMissed();
  const settled: Settled = { loading: !landed, expects: expectations(), errors: [], chooser: !!mine.chooser };
  settled.verdict = disarm();
  if (settled.expects.includes("navigation")) return settled;
  if (mine.arrived) {
    settled.status = navigationEntry()?.responseStatus;
    settled.failure = failure();
    settled.loading ||= document.readyState !== "complete" && settled.failure === undefined;
  }
  const root = document.documentElement as Element | null;
  if (root && report !== "none" && !missed && settled.failure === undefined) {
    const isNew = mine.arrived || mine.address !== address() || mine.baseline?.watchOnly;
    if (report === "head" || isNew) settled.head = head(root);
    else settled.changes = mine.baseline?.changes(mine.written);
  }
  Object.assign(settled, readBack());
  settled.errors = mine.errors.splice(0).map(({ text, end }) => clip(text, ERROR_LENGTH, end));
  mine.verify = undefined;
  mine.expects.clear();
  mine.requests = [];
  chosen = mine.chooser;
  signal("end");
  mine.baseline = undefined;
  return settled;
}

/** The file input that the last action tried to open a chooser for. */
export let chosen: HTMLInputElement | undefined;

export interface Place {
  url: string;
  title: string;
  /** Tells one document from the next. */
  document: number;
  /** The browser is showing its own error page. */
  failed: boolean;
}

export function place(): Place {
  const url = location.protocol === "chrome-error:" ? (navigationEntry()?.name ?? "") : location.href;
  return { url, title: document.title, document: performance.timeOrigin, failed: failure() !== undefined };
}
