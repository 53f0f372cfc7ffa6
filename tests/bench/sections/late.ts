import { setTimeout as sleep } from "node:timers/promises";
import { Site } from "../../support/index.ts";
import { lineup } from "../lineup.ts";
import { launched, table } from "../measure.ts";
import { button } from "../trials.ts";

export const title = "Late updates";

/** Milliseconds from the click to the fetch, and from the fetch to its answer. */
const KINDS = {
  "300 ms fetch": [0, 300],
  "1,500 ms fetch": [0, 1500],
  "300 ms timer, then a fetch": [300, 100],
  "800 ms timer, then a fetch": [800, 100],
};

export async function run(): Promise<string> {
  await using site = await Site.start();
  const contenders = lineup().slice(0, -1);
  await using running = await launched(contenders, "about:blank");

  const rows = [];
  for (const [kind, [timer, latency]] of Object.entries(KINDS)) {
    const data = site.page((_, response) => sleep(latency).then(() => response.end("Arrived")));
    const page = site.page(`<button>Load</button><p id="state">Waiting</p><script>
      const load = async () => (state.textContent = await (await fetch("${data.url}")).text());
      document.querySelector("button").onclick = ${timer ? `() => setTimeout(load, ${timer})` : "load"};
    </script>`);
    const row = [kind];
    for (const contender of contenders) {
      const [handle] = await contender.find(await contender.navigate(page.url), button("Load"));
      await contender.click(handle);
      row.push((await contender.read("#state")).includes("Arrived") ? "seen" : "missed");
    }
    rows.push(row);
  }
  return table(["After the click", ...contenders.map(({ name }) => name)], rows);
}
