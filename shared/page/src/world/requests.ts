import { signal } from "../signals.ts";
import { counts, finish, resume, start, type Work } from "./work.ts";
import { wrap } from "./wrap.ts";

/** Twenty requests in a row from one place are a polling loop. */
const REQUEST_COST = 50;
/** A socket or a stream promises no answer, so one is awaited only this long. */
const ANSWER_MS = 250;

const delay = setTimeout.bind(window);
const listen = EventTarget.prototype.addEventListener;
const then = Promise.prototype.then;

function land(work: Work): void {
  resume(work);
  finish(work);
}

/** A response's URL has lost its fragment, which may hold the end of a secret. */
function reportStatus(work: Work, status: number, url: string, requested: unknown): void {
  if (status < 400 || !counts(work)) return;
  const [fragment] = /#.*/s.exec(requested instanceof Request ? requested.url : `${requested}`) ?? [""];
  signal("refused", `${status} from ${url}${fragment}`);
}

/** Returns a new promise, so that a rejection nobody handles is still reported as unhandled. */
function follow<T>(promise: Promise<T>, work: Work, inspect?: (value: T) => void): unknown {
  return then.call(
    promise,
    (value: T) => {
      inspect?.(value);
      land(work);
      return value;
    },
    (error: unknown) => {
      land(work);
      throw error;
    },
  );
}

function trackFetch(): void {
  wrap(window, "fetch", (proceed, args) => {
    const response: Promise<Response> = proceed();
    const work = start(REQUEST_COST);
    return follow(response, work, ({ status, url }) => reportStatus(work, status, url, args[0]));
  });
  for (const read of ["json", "text", "blob", "arrayBuffer", "formData"] as const) {
    wrap(Response.prototype, read, (proceed) => follow(proceed(), start(REQUEST_COST)));
  }
  wrap(ReadableStreamDefaultReader.prototype, "read", (proceed) => follow(proceed(), startBrief()));
}

function trackXhr(): void {
  const requested = new WeakMap<XMLHttpRequest, unknown>();
  wrap(XMLHttpRequest.prototype, "open", (proceed, args, request: XMLHttpRequest) => {
    proceed();
    requested.set(request, args[1]);
  });
  wrap(XMLHttpRequest.prototype, "send", (proceed, _, request: XMLHttpRequest) => {
    proceed();
    if (request.readyState === request.DONE) return;
    const work = start(REQUEST_COST);
    const listening = new AbortController();
    const on = (type: string, listener: () => void): void =>
      listen.call(request, type, listener, { capture: true, signal: listening.signal });
    on("readystatechange", () => {
      if (request.readyState === request.DONE) resume(work);
      else if (request.getResponseHeader("content-type")?.includes("event-stream")) finish(work);
    });
    on("load", () => resume(work));
    on("loadend", () => {
      listening.abort();
      reportStatus(work, request.status, request.responseURL, requested.get(request));
      finish(work);
    });
  });
}

function startBrief(): Work {
  const work = start(REQUEST_COST * 2);
  if (counts(work)) delay(() => finish(work), ANSWER_MS);
  return work;
}

export function trackRequests(): void {
  trackFetch();
  trackXhr();
  wrap(WebSocket.prototype, "send", (proceed, _, socket: WebSocket) => {
    proceed();
    const work = startBrief();
    if (counts(work)) listen.call(socket, "message", () => land(work), { capture: true, once: true });
  });
}
