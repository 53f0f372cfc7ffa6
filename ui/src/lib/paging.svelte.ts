/** The cursors that led to the current page of a listing, so that it can be walked both ways. */
export class Paging {
  #trail = $state<string[]>([]);

  get cursor(): string {
    return this.#trail.at(-1) ?? "";
  }

  get number(): number {
    return this.#trail.length + 1;
  }

  forward(cursor: string): void {
    if (cursor !== this.cursor) this.#trail.push(cursor);
  }

  back(): void {
    this.#trail.pop();
  }

  reset(): void {
    this.#trail = [];
  }
}
