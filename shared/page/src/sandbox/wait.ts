/** A tab in the background draws no frames. */
const FRAME_LIMIT_MS = 100;

let channel: MessageChannel | undefined;
const queued: (() => void)[] = [];

/** Lets the tasks that are already queued run. Unlike a timer, a message is never throttled. */
export function nextTask(): Promise<void> {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => queued.shift()?.();
  }
  channel.port2.postMessage(0);
  return new Promise((resolve) => queued.push(resolve));
}

/** Resolves when `arm` calls back, or after `limit` ms. */
export function until(limit: number, arm: (done: () => void) => void): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, limit);
    arm(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

export async function nextFrame(): Promise<void> {
  await until(FRAME_LIMIT_MS, (done) => requestAnimationFrame(done));
  await nextTask();
}

export const EVERY_MUTATION = { subtree: true, childList: true, attributes: true, characterData: true };

/** Waits for the DOM to change. The limit catches what no observer sees, such as style and layout. */
export async function nextChange(limit: number): Promise<void> {
  let observer: MutationObserver | undefined;
  await until(limit, (done) => {
    observer = new MutationObserver(done);
    observer.observe(document, EVERY_MUTATION);
  });
  observer?.disconnect();
  await nextFrame();
}
