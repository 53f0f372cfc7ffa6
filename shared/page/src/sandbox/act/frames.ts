import { isFrame, queryAll } from "../dom.ts";
import { Fault } from "../fault.ts";
import { durableSelector } from "../find/durable.ts";
import { find, type Target } from "../find/find.ts";
import { handOver } from "../handles.ts";
import { mention } from "../see/describe.ts";
import { nextFrame } from "../wait.ts";
import { begin, type Hit, hitOf } from "./action.ts";
import { type Point, pointInFrame, reachThrough } from "./reach.ts";

let listed: Element[] = [];

/** The windows of this document's frames. The server matches them to its context ids, and then names one by index. */
export function frames(): number[] {
  listed = queryAll("iframe,frame");
  return listed.map((frame) => handOver((frame as HTMLIFrameElement).contentWindow));
}

export function frameWindow({ target }: { target: Target }): [number, Hit] {
  const found = find(target);
  const { element } = found;
  if (isFrame(element)) return [handOver(element.contentWindow), hitOf(found)];
  throw new Fault("wrong_element", `${mention(element)} is not a frame.`);
}

function listedFrame(index: number): Element {
  const frame = listed[index];
  if (frame?.isConnected) return frame;
  throw new Fault("stale_ref", "The frame has gone. Call outline for current refs.");
}

/** This document's part in an action on a frame inside it: the frame must be in view and uncovered. */
export async function through({ index, point }: { index: number; point: Point }): Promise<Point> {
  const reached = reachThrough(listedFrame(index), point);
  if (reached.scrolled) {
    // Chrome routes input by the last frame it drew.
    await nextFrame();
    await nextFrame();
  }
  begin();
  return reached.point;
}

export const translate = ({ index, point }: { index: number; point: Point }): Point =>
  pointInFrame(listedFrame(index), point);

export const frameSelector = ({ index }: { index: number }): string => durableSelector(listedFrame(index));
