import assert from "node:assert/strict";
import { type Args, BROWSERS, Site, todoApp } from "../../support/index.ts";
import { Gridwright } from "../contenders/gridwright.ts";
import { interleave, launched, ratio, ROUNDS, table } from "../measure.ts";
import { flow } from "./flow.ts";

export const title = "The task in one call, with capture";

class Capturing extends Gridwright {
  override launch(url: string, options: Args = {}): Promise<string> {
    return super.launch(url, { capture: true, ...options });
  }
}

export async function run(): Promise<string> {
  await using site = await Site.start();
  const app = todoApp(site);
  const rows = [];
  for (const browser of BROWSERS) {
    const [plain, capturing] = [new Gridwright({ browser }), new Capturing({ browser, name: "capturing" })];
    await using running = await launched([plain, capturing], "about:blank");
    // The difference is small beside the noise, so this takes more rounds.
    const [off, on] = await interleave(
      [plain, capturing],
      async (contender, clock, round) => {
        const todos = ["Buy milk", "Walk the dog", "Call the bank"].map((todo) => `${todo} ${round}`);
        await contender.navigate("about:blank");
        const report = await clock(() => contender.call("run_flow", { steps: flow(app.url, todos) }));
        assert.match(report, new RegExp(todos.join(".*"), "s"));
      },
      ROUNDS * 3,
    );
    const { total, gaps } = JSON.parse(await capturing.call("read_resource", { uri: "workspace://network?limit=1" }));
    assert.ok(total >= on.runs * 3 && gaps.length === 0, "capture missed requests");
    rows.push([browser, off, on, ratio(on.median, [off.median])]);
  }
  return table(["ms", "Capture off", "Capture on", "On ÷ off"], rows);
}
