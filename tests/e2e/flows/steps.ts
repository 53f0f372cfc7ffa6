import type { Args, Json } from "../../support/index.ts";

export const step = (tool: string, args: Args = {}, more: Args = {}): Args => ({ tool, args, ...more });
export const go = (url: string): Args => step("navigate", { url });
export const click = (selector: Json, args: Args = {}): Args =>
  step("interact", { action: "click", selector, ...args });
export const write = (selector: Json, text: Json, args: Args = {}): Args => step("write", { selector, text, ...args });
export const script = (body: string, more: Args = {}): Args => step("execute_script", { script: body }, more);

/** A report's outcome, as `failed 2/3`. */
export const outcome = (report: Json): string => `${report.status} ${report.steps_run}/${report.steps_total}`;
