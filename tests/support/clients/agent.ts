import assert from "node:assert/strict";
import type { Json } from "../json.ts";
import { Resource } from "../resource.ts";

export type Args = Record<string, Json>;

export interface Reply {
  ok: boolean;
  /** Over HTTP only. */
  status?: number;
  /** The result or the error. Over MCP, `block` is the page text that followed the JSON, and `image` the image's base64. */
  json: Json;
  /** All the text that the caller got. */
  text: string;
}

export interface Refusal {
  error: string;
  code: string;
  status?: number;
  [field: string]: Json;
}

/** A caller of tools in one workspace, over any transport. */
export abstract class Agent extends Resource {
  abstract readonly workspace: string;

  abstract attempt(tool: string, args?: Args): Promise<Reply>;

  /** The result of a call that must succeed. */
  async call(tool: string, args: Args = {}): Promise<Json> {
    const reply = await this.attempt(tool, args);
    assert.ok(reply.ok, `${tool} failed: ${reply.text}`);
    return reply.json;
  }

  /** The error of a call that must fail. */
  async refused(tool: string, args: Args = {}): Promise<Refusal> {
    const reply = await this.attempt(tool, args);
    assert.ok(!reply.ok, `${tool} should have failed, but gave: ${reply.text.slice(0, 1000)}`);
    return { ...reply.json, status: reply.status };
  }

  /** Opens a browser, headless unless told otherwise, since that is quicker. */
  open(args: Args = {}): Promise<Json> {
    return this.call("open_session", { headless: true, ...args });
  }

  /** What a function body returns in the page. */
  async script(script: string): Promise<Json> {
    return (await this.call("execute_script", { script })).result;
  }
}

/** An outline's elements, or an action's changes, as lines that start like `e12 button "Save"`. */
export function lines(result: Json): string[] {
  if (result.block !== undefined) return result.block.split("\n");
  const listed = [result.elements ?? result.changes ?? []].flat();
  return listed.flatMap((item) =>
    typeof item === "string" ? item.split("\n") : `${item.ref} ${item.role} "${item.name}"`,
  );
}

/** The ref of the one element in a result whose line holds `label`, such as `button "Save"`. */
export function ref(result: Json, label: string): string {
  const refs = lines(result).flatMap((line) => (line.includes(label) && /\be\d+\b/.exec(line)?.[0]) || []);
  assert.equal(refs.length, 1, `expected one ${label} in:\n${lines(result).join("\n")}`);
  return refs[0];
}
