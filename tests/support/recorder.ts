import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { Child } from "./child.ts";
import type { Args } from "./clients/agent.ts";
import { startDisplay } from "./grid.ts";
import { program } from "./programs.ts";
import { Resource, scratch } from "./resource.ts";
import type { Server } from "./server.ts";

/** What docker-selenium puts beside a node: ffmpeg, filming a display that only that node's browser is on. */
export class Recorder extends Resource {
  readonly #screen: { xvfb: Child; display: string };

  static async start(): Promise<Recorder> {
    return new Recorder(await startDisplay());
  }

  private constructor(screen: { xvfb: Child; display: string }) {
    super();
    this.#screen = screen;
  }

  /** The arguments that open a recorded Chrome on this display. */
  get opening(): Args {
    const args = [`--display=${this.#screen.display}`, "--window-position=0,0"];
    return { record: true, headless: false, width: 800, height: 600, capabilities: { "goog:chromeOptions": { args } } };
  }

  /** Films a second of the server's newest browser. Gives the file, under the name that docker-selenium would give it. */
  async film(server: Server): Promise<string> {
    const asked = server.asked().at(-1);
    assert.equal(asked["se:recordVideo"], true);
    const name = `${asked["se:videoName"].replace(/[^\w-]/g, "")}_${server.sessionIds().at(-1)}.mp4`;
    const file = path.join(scratch("video"), name);
    const input = ["-f", "x11grab", "-video_size", "800x600", "-r", "10", "-i", this.#screen.display];
    const output = ["-frames:v", "10", "-codec:v", "libx264", "-preset", "ultrafast", "-pix_fmt", "yuv420p", file];
    await using ffmpeg = new Child(program("ffmpeg"), ["-nostdin", ...input, ...output]);
    assert.equal(await ffmpeg.exited, 0, ffmpeg.stderr);
    return file;
  }

  stop(): Promise<void> {
    return this.#screen.xvfb.stop();
  }
}

/** A page of one colour, which reports once it has been painted. */
export const GREEN_PAGE = `<body style="background:#0f0">
  <script>requestAnimationFrame(() => requestAnimationFrame(() => report("painted")))</script>`;

export function isGreen([red, green, blue]: Iterable<number>): boolean {
  return red < 60 && green > 195 && blue < 60;
}

/** The colour in the middle of a video's last frame. */
export function lastColour(file: string): Buffer {
  const args = ["-i", file, "-vf", "crop=2:2,scale=1:1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
  return execFileSync(program("ffmpeg"), args, { stdio: "pipe" }).subarray(-3);
}
