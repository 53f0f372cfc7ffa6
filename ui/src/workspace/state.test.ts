import { expect, test } from "vitest";
import type { Row } from "../api/row.ts";
import { sampleRow } from "./sample-row.ts";
import { statesOf } from "./state.ts";

const idle = { live: false, attached: false };

test.each<[Partial<Row>, string[]]>([
  [{}, ["live"]],
  [{ live: null }, ["unknown"]],
  [{ live: false }, ["reaped"]],
  [{ ...idle, ended: { at: 1, by: "admin" }, recording: true }, ["ended"]],
  [{ ...idle, started: null, ran: null }, ["no browser"]],
  [{ ...idle, running: "open_session" }, ["opening"]],
  [{ help: "Stuck", headless: true }, ["live", "asking for help", "headless"]],
  [{ help: "Stuck", control: "pending" }, ["live", "control pending"]],
])("pills of %j", (changes, labels) => {
  expect(statesOf(sampleRow(changes)).map(({ label }) => label)).toEqual(labels);
});
