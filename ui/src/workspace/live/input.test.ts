import { expect, test } from "vitest";
import { enqueue, type Input, keyInput, pagePoint } from "./input.ts";

const press = (key: string, held: Partial<KeyboardEvent> = {}) =>
  keyInput({
    key,
    ctrlKey: false,
    metaKey: false,
    altKey: false,
    shiftKey: false,
    isComposing: false,
    ...held,
  });

test("moves and wheel turns fold, but never across a press", () => {
  const queue: Input[] = [];
  const inputs: Input[] = [
    { type: "move", x: 1, y: 1 },
    { type: "move", x: 2, y: 2 },
    { type: "down", x: 2, y: 2, button: 0 },
    { type: "move", x: 3, y: 3 },
    { type: "wheel", x: 3, y: 3, by_x: 0, by_y: 10 },
    { type: "wheel", x: 3, y: 3, by_x: 1, by_y: 20 },
  ];
  for (const input of inputs) enqueue(queue, input);
  expect(queue).toEqual([
    { type: "move", x: 2, y: 2 },
    { type: "down", x: 2, y: 2, button: 0 },
    { type: "move", x: 3, y: 3 },
    { type: "wheel", x: 3, y: 3, by_x: 1, by_y: 30 },
  ]);
});

test("named keys and shortcuts are keys, with Command as Control", () => {
  expect(press("Tab", { shiftKey: true })).toEqual({ type: "key", key: "Shift+Tab" });
  expect(press("a", { metaKey: true })).toEqual({ type: "key", key: "Control+a" });
});

test("whatever makes text is left to the field", () => {
  expect(press("a")).toBeUndefined();
  expect(press("Dead")).toBeUndefined();
  expect(press("v", { ctrlKey: true })).toBeUndefined();
  expect(press("@", { ctrlKey: true, altKey: true })).toBeUndefined();
  expect(press("Enter", { isComposing: true })).toBeUndefined();
});

test("a point on a shrunken picture maps into the page, and a drag past its edge stays inside", () => {
  const at = (clientX: number, clientY: number) =>
    pagePoint(
      { clientX, clientY },
      { left: 100, top: 50, width: 640, height: 360 },
      { width: 1280, height: 720 },
    );
  expect(at(420, 140)).toEqual({ x: 640, y: 180 });
  expect(at(0, 9000)).toEqual({ x: 0, y: 719 });
});
