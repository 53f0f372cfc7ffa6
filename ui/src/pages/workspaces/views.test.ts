import { expect, test } from "vitest";
import { listPath } from "./views.ts";

test("only the All view asks for workspaces that have no state", () => {
  expect(listPath("recent", "", "")).toBe("/workspaces?q=&cursor=&all=false");
  expect(listPath("all", "shop", "abc")).toBe("/workspaces?q=shop&cursor=abc&all=true");
});

test("a search cannot change the view", () => {
  expect(listPath("recent", "a&all=true", "")).toBe("/workspaces?q=a%26all%3Dtrue&cursor=&all=false");
});
