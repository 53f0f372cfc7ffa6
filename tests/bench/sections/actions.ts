import { Site } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { compared, comparison, lineup } from "../lineup.ts";
import { interleave, launched } from "../measure.ts";
import { DOCUMENTATION } from "../pages.ts";
import { actions } from "../trials.ts";

export const title = "Single actions";

export async function run(): Promise<string> {
  await using site = await Site.start();
  const contenders = lineup();
  await using running = await launched(contenders, "about:blank");

  const pictures = ["Screenshot's size, px"];
  for (const contender of contenders) {
    const png = await contender.screenshot();
    pictures.push(`${png.readUInt32BE(16)}×${png.readUInt32BE(20)}`);
  }

  const rows = [];
  for (const { label, url, trial } of actions(site)) {
    for (const contender of contenders) await contender.navigate(url);
    rows.push(compared(`${label}, ms`, await interleave(contenders, trial)));
  }
  // The outline was the last action.
  const outlines = contenders.map(({ replies }) => replies.at(-1));
  rows.push(
    compared(
      "That outline, tokens",
      outlines.map((outline) => (outline ? tokens(outline) : undefined)),
    ),
  );

  const documentation = site.page(DOCUMENTATION);
  const memory = [];
  for (const contender of contenders) {
    await contender.navigate(documentation.url);
    await contender.outline();
    memory.push(contender.megabytes());
    await contender.navigate("about:blank");
  }
  return comparison(contenders, [...rows, compared("Server's memory after big pages, MB", memory), [...pictures, ""]]);
}
