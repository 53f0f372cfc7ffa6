import { Site } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import type { Contender } from "../contenders/contender.ts";
import { BatchedGridwright } from "../contenders/gridwright.ts";
import { lineup } from "../lineup.ts";
import { figure, interleave, launched, ratio, table } from "../measure.ts";
import { task } from "../trials.ts";

export const title = "The task";

export async function run(): Promise<string> {
  await using site = await Site.start();
  const contenders = [new BatchedGridwright(), ...lineup()];
  await using running = await launched(contenders, "about:blank");

  const trial = task(site);
  const transcripts = new Map<Contender, string[]>();
  const timings = await interleave(contenders, async (contender, clock, round) => {
    await trial(contender, clock, round);
    transcripts.set(contender, [...contender.replies]);
  });

  const replies = contenders.map((contender) => transcripts.get(contender) ?? []);
  const read = replies.map((texts) => texts.reduce((sum, text) => sum + tokens(text), 0) || undefined);
  const times = timings.map(({ median }) => median);
  const againstPeers = (values: (number | undefined)[], n: number): string =>
    n < 2 ? ratio(values[n], values.slice(2, -1)) : "";
  return table(
    ["", "ms", "÷ best peer", "Right", "Calls", "Reply tokens", "÷ best peer"],
    contenders.map(({ name }, n) => [
      name,
      figure(times[n]),
      againstPeers(times, n),
      `${timings[n].right.length} of ${timings[n].runs}`,
      figure(replies[n].length || undefined),
      figure(read[n]),
      againstPeers(read, n),
    ]),
  );
}
