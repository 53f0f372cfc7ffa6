// The page's world and the sandbox share no objects, but they do share DOM events, which are
// dispatched synchronously. `performance` is the target because `document.open()` spares its listeners.

export type Signal =
  /** An action starts: work begun from now on is its doing. */
  | "begin"
  | "end"
  /** Yes while the action's own work is pending. */
  | "pending"
  /** Like `pending`, but the slower timers of a page load count too. */
  | "restless"
  /** The action's last piece of work has finished. */
  | "idle"
  /** Yes if page code may run at the next frame without having asked for one. */
  | "observing"
  /** Yes if the action has set off a navigation, a new tab or a download. */
  | "leaving"
  /** Yes while an action would intercept a file chooser. */
  | "choosing"
  /** A dialog has just been answered, and the script that opened it goes on. */
  | "answered"
  /** A caller's script has run here, or in a window that can reach this one. */
  | "scripted"
  /** Yes once that has happened. */
  | "was-scripted"
  | "tab"
  | "download"
  /** A request of the action's was answered with an error status. */
  | "refused"
  | "error";

/** Dispatched on an element. The page's world cancels it when nothing there listens for such events. */
export type Probe = "gridwright:no-keys" | "gridwright:no-own-keys" | "gridwright:no-input" | "gridwright:no-hover";

export const lacks = (element: Element, probe: Probe): boolean =>
  !element.dispatchEvent(new Event(probe, { cancelable: true, composed: true }));

const bus = performance;
const SignalEvent = CustomEvent;
const dispatch = bus.dispatchEvent.bind(bus);
const subscribe = bus.addEventListener.bind(bus);

/** Sends a signal, and tells whether any listener answered yes. */
export function signal(name: Signal, detail = ""): boolean {
  return !dispatch(new SignalEvent(`gridwright:${name}`, { detail, cancelable: true }));
}

export function onSignal(name: Signal, listener: (detail: string) => boolean | void): void {
  subscribe(`gridwright:${name}`, (event) => {
    if (listener((event as CustomEvent<string>).detail)) event.preventDefault();
  });
}
