import { expect, test } from "vitest";
import { ago, bytes, orDash } from "./format.ts";

test("times read as people say them, even from a clock that runs ahead", () => {
  expect([-20, 4, 59, 200, 7200, 86_400, 200_000].map((age) => ago(0, age))).toEqual([
    "just now",
    "just now",
    "59 s ago",
    "3 min ago",
    "2 h ago",
    "1 day ago",
    "2 days ago",
  ]);
});

test("sizes never round up to 1000 of a unit", () => {
  expect([999, 1500, 999_999].map(bytes)).toEqual(["999 B", "1.5 kB", "1.0 MB"]);
});

test("only a setting that holds nothing is a dash", () => {
  expect([null, "", {}, []].map(orDash)).toEqual(["—", "—", "—", "—"]);
  expect([false, 0, { a: [1] }].map(orDash)).toEqual(["false", "0", '{"a":[1]}']);
});
