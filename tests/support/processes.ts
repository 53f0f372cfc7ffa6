import { execFileSync } from "node:child_process";

export interface Process {
  pid: number;
  parent: number;
  residentKb: number;
  command: string;
}

/** Every process on this computer, but for those that have ended and wait to be collected. */
export function processes(): Process[] {
  const table = execFileSync("ps", ["-Aww", "-o", "pid=,ppid=,rss=,stat=,command="], {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)];
  return rows.map(([, pid, parent, rss, command]) => ({ pid: +pid, parent: +parent, residentKb: +rss, command }));
}

export function descendants(root: number | null | undefined, all = processes()): Process[] {
  return all.filter(({ parent }) => parent === root).flatMap((child) => [child, ...descendants(child.pid, all)]);
}
