// What the sections time. Each trial checks its answer, and throws if it is wrong.
import assert from "node:assert/strict";
import { ACCOUNT, type Site, todoApp } from "../support/index.ts";
import type { Contender, Wanted } from "./contenders/contender.ts";
import type { Clock } from "./measure.ts";
import { CONTROLS, rows } from "./pages.ts";

export type Trial = (contender: Contender, clock: Clock, round: number) => Promise<unknown>;

export const button = (name: string, css = "button"): Wanted => ({ role: "button", name, css });
const textbox = (name: string, css: string): Wanted => ({ role: "textbox", name, css });

/** Sign in, check the dashboard, follow a link, add three todos and read the list. Leaves its replies in `replies`. */
export function task(site: Site): Trial {
  const app = todoApp(site);
  return async (c, clock, round) => {
    const todos = ["Buy milk", "Walk the dog", "Call the bank"].map((todo) => `${todo} ${round}`);
    const signIns = app.signIns();
    await c.navigate("about:blank");
    c.replies = [];
    const list = await clock(async () => {
      const form = await c.navigate(app.url);
      const [user, password, signIn] = await c.find(
        form,
        textbox("Username", "#user"),
        textbox("Password", "#password"),
        button("Sign in"),
      );
      const dashboard = await c.submit(
        [
          [user, ACCOUNT.user],
          [password, ACCOUNT.password],
        ],
        signIn,
      );
      // Only the dashboard has this link.
      const [link] = await c.find(dashboard, { role: "link", name: "Todos", css: "nav a" });
      const [field, add] = await c.find(await c.click(link), textbox("New todo", "#todo"), button("Add"));
      return c.submitEach(field, todos, add, "#list");
    });
    assert.equal(app.signIns(), signIns + 1);
    assert.match(list, new RegExp(todos.join(".*"), "s"));
  };
}

/** Single actions, each with the page that it starts on. */
export function actions(site: Site): { label: string; url: string; trial: Trial }[] {
  const [controls, other, orders] = [CONTROLS, CONTROLS, rows(1000)].map((html) => site.page(html).url);
  const find = async (c: Contender, wanted: Wanted): Promise<string> => (await c.find("", wanted))[0];
  const says = async (c: Contender, expression: string, expected: string): Promise<void> => {
    const reply = await c.evaluate(`"<" + ${expression} + ">"`);
    assert.ok(reply.includes(`<${expected}>`), `${expression} is not ${expected}: ${reply}`);
  };

  const click: Trial = async (c, clock, round) => {
    const handle = await find(c, button("Count"));
    await clock(() => c.click(handle));
    assert.match(await c.read("#total"), new RegExp(`(^|[\\s"])${round + 1}("|\\s|$)`));
  };
  const fill: Trial = async (c, clock, round) => {
    const [handle, text] = [await find(c, textbox("Note", "#note")), `${round} `.padEnd(500, "the quick brown fox.")];
    await clock(() => c.fill(handle, text));
    await says(c, "note.value", text);
  };
  const script: Trial = async (c, clock, round) => {
    assert.match(await clock(() => c.evaluate(`document.title + ${round} * 7`)), new RegExp(`Controls${round * 7}`));
  };
  const navigate: Trial = async (c, clock, round) => {
    await clock(() => c.navigate(`${other}?${round}`));
    await says(c, "location.search + document.readyState", `?${round}complete`);
  };
  const screenshot: Trial = async (c, clock) => {
    const png = await clock(() => c.screenshot());
    assert.equal(png.toString("latin1", 1, 4), "PNG");
  };
  const outline: Trial = async (c, clock, round) => {
    // A new document each time, so that no tool answers from what it kept.
    await c.navigate(`${orders}?${round}`);
    assert.match(await clock(() => c.outline()), /View 0\b.*View 9\b/s);
  };
  return [
    { label: "Click", url: controls, trial: click },
    { label: "Fill 500 characters", url: controls, trial: fill },
    { label: "Script", url: controls, trial: script },
    { label: "Navigate", url: controls, trial: navigate },
    { label: "Screenshot", url: controls, trial: screenshot },
    { label: "Outline of 1,000 rows", url: controls, trial: outline },
  ];
}
