import { untrack } from "svelte";
import { type ApiError, path, request } from "../../api/client.ts";

const RETRY_MS = 1500;

export interface PageState {
  url: string;
  /** Pixels of a frame for each CSS pixel. */
  scale: number;
}

/**
 * A browser's frames. A stream lasts seconds, since a function never learns that its viewer has gone,
 * so this mints one link after another for as long as the tab is visible. Make one while a component
 * initialises.
 */
export class Feed {
  /** A data URL. */
  frame = $state("");
  page = $state.raw<PageState>();
  /** The text of a dialog that is blocking the page. */
  dialog = $state<string>();
  /** Why frames are not coming. */
  trouble = $state("");
  #close?: () => void;
  readonly #workspace: string;
  readonly #onended: () => void;

  constructor(workspace: string, onended: () => void) {
    this.#workspace = workspace;
    this.#onended = onended;
    $effect(() => {
      untrack(this.#connect);
      document.addEventListener("visibilitychange", this.#connect);
      return () => {
        this.#close?.();
        document.removeEventListener("visibilitychange", this.#connect);
      };
    });
  }

  #connect = (): void => {
    this.#close?.();
    if (document.hidden) return;
    const minting = new AbortController();
    this.#close = () => minting.abort();
    request<{ url: string }>("GET", path`/workspaces/${this.#workspace}/live`, {
      signal: minting.signal,
    }).then(
      ({ url }) => minting.signal.aborted || this.#listen(url),
      (error: ApiError) => minting.signal.aborted || this.#retry(error.message),
    );
  };

  #listen(url: string): void {
    const stream = new EventSource(url);
    this.#close = () => stream.close();
    const on = (name: string, handle: (data: string) => void): void =>
      stream.addEventListener(name, (event: MessageEvent<string>) => handle(event.data));

    on("frame", (jpeg) => {
      this.frame = `data:image/jpeg;base64,${jpeg}`;
      this.trouble = "";
    });
    on("page", (json) => (this.page = JSON.parse(json) as PageState));
    on("dialog", (json) => {
      this.dialog = (JSON.parse(json) as { message: string | null }).message ?? undefined;
      this.trouble = "";
    });
    on("renew", this.#connect);
    on("end", (json) => this.#retry((JSON.parse(json) as { error: string }).error));
    on("error", () => this.#retry("The stream was cut."));
  }

  #retry(why: string): void {
    this.#close?.();
    this.trouble = why;
    this.#onended();
    const timer = setTimeout(this.#connect, RETRY_MS);
    this.#close = () => clearTimeout(timer);
  }
}
