import { describe, expect, test } from "vitest";
import type { Row } from "../../api/row.ts";
import { localTime } from "../../lib/format.ts";
import { sampleRow } from "../sample-row.ts";
import { type Fact, gridFacts, workspaceFacts } from "./facts.ts";

const values = (facts: Fact[] = []) => Object.fromEntries(facts.map(({ label, value }) => [label, value]));
const asked = (changes: Partial<Row>) => values(workspaceFacts(sampleRow(changes)));
const ran = (changes: Partial<Row>) => values(gridFacts(sampleRow(changes)));

const idle = { live: false, attached: false };

describe("the workspace card", () => {
  test("shows the version asked for, or latest, and never the one that ran", () => {
    expect(asked({ asked_version: "152" }).Browser).toBe("chrome · 152");
    expect(asked({}).Browser).toBe("chrome · latest");
  });

  test("calls an unset size the default window", () => {
    expect(asked({}).Window).toBe("1280 × 900");
    expect(asked({ window: null }).Window).toBe("default window");
  });

  test("shows headless when set, idle or not", () => {
    expect(asked({})).not.toHaveProperty("Headless");
    expect(asked({ headless: true }).Headless).toBe("on");
    expect(asked({ headless: true, ...idle }).Headless).toBe("on");
  });

  test("shows record only while live and recording", () => {
    expect(asked({ recording: true }).Record).toBe("on");
    expect(asked({})).not.toHaveProperty("Record");
    expect(asked({ recording: true, ...idle })).not.toHaveProperty("Record");
    expect(asked({ recording: true, live: null })).not.toHaveProperty("Record");
  });

  test("shows capture only while live", () => {
    expect(asked({ capture: true }).Capture).toBe("on");
    expect(asked({}).Capture).toBe("off");
    expect(asked({ capture: true, ...idle })).not.toHaveProperty("Capture");
  });

  test("gives each setting a pill, and two where its parts were set apart", () => {
    const set_by = { browser: "config", version: "caller", width: "client", height: "client" } as const;
    expect(workspaceFacts(sampleRow({ set_by })).map((fact) => fact.setBy)).toEqual([
      [
        { source: "config", of: "browser" },
        { source: "caller", of: "version" },
      ],
      [{ source: "client" }],
      [{ source: "default" }],
    ]);
  });
});

describe("the Grid session card", () => {
  test("needs started or ran", () => {
    expect(gridFacts(sampleRow({ started: null, ran: null }))).toBeUndefined();
    expect(gridFacts(sampleRow({ started: null }))).toBeDefined();
    expect(gridFacts(sampleRow({ ran: null }))).toBeDefined();
  });

  test("takes the version and node from ran, else from the row", () => {
    expect(ran({})).toMatchObject({ Browser: "chrome · 152.0.7977.54", Node: "node-1", ID: "abc123" });
    const own = { Browser: "chrome · 152.0", Node: "http://10.0.0.7:5555" };
    expect(ran({ ran: { version: null, node: null, live_view: null } })).toMatchObject(own);
    expect(ran({ sent: undefined, ran: undefined, ended: undefined })).toMatchObject(own);
  });

  test("says what the Grid reported of the live view, headless or not, and only while live", () => {
    expect(ran({ headless: true })["Live view"]).toBe("yes");
    expect(ran({ ran: { version: null, node: null, live_view: null } })["Live view"]).toBe("no");
    expect(ran({})).not.toHaveProperty("Ended");
    expect(ran(idle)).not.toHaveProperty("Live view");
  });

  const at = 1_800_000_100;
  test.each<[Partial<Row>, string | undefined]>([
    [{ ...idle, ended: { at, by: "admin" } }, `${localTime(at)} · ended by the admin`],
    [
      { ...idle, ended: { at, by: "caller" }, reaped: { at, after: 9 } },
      `${localTime(at)} · ended by the caller`,
    ],
    [{ ...idle, reaped: { at, after: 900 } }, "reaped after 900 s idle"],
    [{ ...idle, reaped: { at, after: null } }, "reaped after 300 s idle"],
    [{ ...idle, reaped: { at, after: null }, grid_timeout: null }, "gone from the Grid"],
    [{ live: false }, "reaped after 300 s idle"],
    [{ live: false, grid_timeout: null }, "gone from the Grid"],
    [{ live: null }, undefined],
    [idle, undefined],
  ])("ending of %j", (changes, ending) => {
    expect(ran(changes).Ended).toBe(ending);
  });
});
