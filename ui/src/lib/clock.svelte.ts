/** Epoch seconds, ticking, so that "3 min ago" stays true without a request. */
export const clock = $state({ now: Date.now() / 1000 });

setInterval(() => (clock.now = Date.now() / 1000), 1000);
