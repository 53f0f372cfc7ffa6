import { findVisible, type Target } from "../find/find.ts";
import { nextFrame } from "../wait.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What a screenshot of an element must cover, relative to the view. */
export async function measure({ target }: { target: Target }): Promise<{ area: Box; matched?: number }> {
  const { element, matched } = findVisible(target);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await nextFrame();
  return { area: element.getBoundingClientRect().toJSON(), matched };
}

export const view = (): Box => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight });

/** Scales a base64 PNG down. The browser has a fast codec and the memory for it; a function has neither. */
export async function shrink({ png, width, height }: { png: string; width: number; height: number }): Promise<string> {
  const binary = atob(png);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const bitmap = await createImageBitmap(new Blob([bytes]), {
    resizeWidth: width,
    resizeHeight: height,
    resizeQuality: "high",
  });
  const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas") as HTMLCanvasElement;
  Object.assign(canvas, { width, height }).getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas.toDataURL().replace(/^.*?,/, "");
}
