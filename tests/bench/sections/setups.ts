import { sharedGrid, Site } from "../../support/index.ts";
import { Gridwright } from "../contenders/gridwright.ts";
import { interleave, launched, table } from "../measure.ts";
import { actions, task } from "../trials.ts";

export const title = "Over HTTP, through a Grid and on Firefox";

export async function run(): Promise<string> {
  await using site = await Site.start();
  await using grid = await sharedGrid();
  const setups = [
    new Gridwright({ name: "Chrome, stdio" }),
    new Gridwright({ name: "Chrome, HTTP", http: true }),
    new Gridwright({ name: "Chrome, HTTP, Grid", http: true, gridUrl: grid.url }),
    new Gridwright({ name: "Firefox, stdio", browser: "firefox" }),
    new Gridwright({ name: "Firefox, HTTP, Grid", browser: "firefox", http: true, gridUrl: grid.url }),
  ];
  await using running = await launched(setups, "about:blank");

  const rows = [];
  for (const { label, url, trial } of [
    { label: "The task", url: "about:blank", trial: task(site) },
    ...actions(site),
  ]) {
    for (const setup of setups) await setup.navigate(url);
    rows.push([label, ...(await interleave(setups, trial))]);
  }
  return table(["ms", ...setups.map(({ name }) => name)], rows);
}
