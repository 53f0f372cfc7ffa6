import { expect, test } from "vitest";
import type { Json } from "../../api/row.ts";
import { vendorBlock } from "./vendor.ts";

const block = (value: Json, key = "goog:chromeOptions") => vendorBlock({ key, value, sources: ["flow"] });

test("a block names only the parts it has, args first", () => {
  expect(block({ prefs: { a: 1, b: 2, c: 3, d: 4 }, args: ["-a", "-b"] })?.summary).toBe("args 2 · prefs 4");
  expect(block({ prefs: { a: 1 } }, "moz:firefoxOptions")?.summary).toBe("prefs 1");
  expect(block({ args: ["-a"], prefs: {} })?.summary).toBe("args 1");
});

test("opened, it hides nothing that was sent", () => {
  expect(block({ args: ["--lang=de"], prefs: { a: "1" }, binary: "/opt/chrome" })?.parts).toEqual([
    { name: "args", lines: ["--lang=de"] },
    { name: "prefs", lines: ['a: "1"'] },
    { name: "binary", lines: ["/opt/chrome"] },
  ]);
});

test("anything else is left to be shown as JSON", () => {
  expect(block({ args: ["-a"] }, "team:options")).toBeUndefined();
  expect(block({ binary: "/opt/chrome" })).toBeUndefined();
  expect(block(null)).toBeUndefined();
});
