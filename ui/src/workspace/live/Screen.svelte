<!-- @component The picture of the page and, under control, a see-through field over it that takes the input. -->
<script lang="ts">
  import { type Input, keyInput, pagePoint } from "./input.ts";

  interface Props {
    frame: string;
    scale: number;
    /** Unset while only watching. */
    send?: (input: Input) => void;
    /** Moves the focus out, since Tab belongs to the page. */
    onleave: () => void;
  }

  const LINE_PX = 40;

  let { frame, scale, send, onleave }: Props = $props();

  let picture: HTMLImageElement;
  // Kept from the last frame that loaded: the element has no size of its own while the next one decodes.
  let natural = { width: 1, height: 1 };

  function at(event: MouseEvent): { x: number; y: number } {
    const page = { width: natural.width / scale, height: natural.height / scale };
    return pagePoint(event, picture.getBoundingClientRect(), page);
  }

  function onpointerdown(event: PointerEvent & { currentTarget: HTMLElement }): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    send?.({ type: "down", ...at(event), button: event.button });
  }

  function onwheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
    send?.({
      type: "wheel",
      ...at(event),
      by_x: Math.round(event.deltaX * unit),
      by_y: Math.round(event.deltaY * unit),
    });
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Escape" && event.shiftKey) {
      // Chrome and Firefox would also open their task manager.
      event.preventDefault();
      return onleave();
    }
    const input = keyInput(event);
    if (!input) return;
    event.preventDefault();
    send?.(input);
  }

  function ontext(event: Event & { currentTarget: HTMLTextAreaElement }): void {
    const field = event.currentTarget;
    if ((event instanceof InputEvent && event.isComposing) || !field.value) return;
    send?.({ type: "text", text: field.value });
    field.value = "";
  }
</script>

<div>
  <img
    bind:this={picture}
    src={frame}
    alt="The browser's current tab"
    onload={() => (natural = { width: picture.naturalWidth, height: picture.naturalHeight })}
  />
  {#if send}
    <textarea
      aria-label="The page under your control. Shift+Escape leaves it."
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      {@attach (field) => field.focus({ preventScroll: true })}
      {onpointerdown}
      onpointermove={(event) => send({ type: "move", ...at(event) })}
      onpointerup={(event) => send({ type: "up", ...at(event), button: event.button })}
      oncontextmenu={(event) => event.preventDefault()}
      {onwheel}
      {onkeydown}
      oninput={ontext}
      oncompositionend={ontext}></textarea>
  {/if}
</div>

<style>
  div {
    position: relative;
  }

  img {
    display: block;
    max-width: 100%;
    max-height: max(320px, 100dvh - 290px);
    box-shadow: 0 0 0 1px var(--line);
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border: 0;
    background: none;
    color: transparent;
    caret-color: transparent;
    outline-offset: -2px;
    resize: none;
    touch-action: none;
    cursor: default;
  }
</style>
