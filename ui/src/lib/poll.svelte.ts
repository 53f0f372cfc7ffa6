import { untrack } from "svelte";
import { type ApiError, request } from "../api/client.ts";

/**
 * A GET that repeats while its component is shown and the tab is visible, and starts again when the
 * path changes. The last good reply stays through a failure. Make one while a component initialises.
 */
export class Poll<T> {
  data = $state.raw<T>();
  error = $state.raw<ApiError>();
  #path = "";
  #timer = 0;
  #asking?: AbortController;
  readonly #everyMs: number;

  constructor(path: () => string, everyMs: number) {
    this.#everyMs = everyMs;
    const current = $derived(path());
    $effect(() => {
      this.#path = current;
      untrack(this.#whenVisible);
      document.addEventListener("visibilitychange", this.#whenVisible);
      return () => {
        this.#path = "";
        this.#stop();
        document.removeEventListener("visibilitychange", this.#whenVisible);
      };
    });
  }

  refresh = async (): Promise<void> => {
    this.#stop();
    if (!this.#path) return;
    const { signal } = (this.#asking = new AbortController());
    try {
      const data = await request<T>("GET", this.#path, { signal });
      if (signal.aborted) return;
      [this.data, this.error] = [data, undefined];
    } catch (error) {
      if (signal.aborted) return;
      this.error = error as ApiError;
    }
    this.#timer = window.setTimeout(this.#whenVisible, this.#everyMs);
  };

  #whenVisible = (): void => {
    if (!document.hidden) void this.refresh();
  };

  #stop(): void {
    clearTimeout(this.#timer);
    this.#asking?.abort();
  }
}
