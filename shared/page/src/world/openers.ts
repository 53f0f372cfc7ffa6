// Ways to open a tab, a download, a dialog or a file chooser that raise no event the sandbox could hear.

import { signal } from "../signals.ts";
import { wrap } from "./wrap.ts";

const isFileInput = (element: unknown): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === "file";

/** A click on a detached element never reaches the window, where the sandbox listens. */
function beforeDetachedClick(element: unknown): void {
  if (!(element instanceof HTMLElement) || element.isConnected) return;
  if (element instanceof HTMLAnchorElement) {
    if (element.hasAttribute("download")) signal("download");
    else if (element.target === "_blank") signal("tab");
  } else if (isFileInput(element) && signal("choosing")) {
    element.hidden = true;
    document.documentElement.append(element);
  }
}

export function trackOpeners(): void {
  for (const dialog of ["alert", "confirm", "prompt"] as const) {
    wrap(window, dialog, (proceed, args) => {
      // chromedriver drops an event that holds a lone surrogate, and the dialog would go unseen.
      for (const at of [0, 1]) if (typeof args[at] === "string") args[at] = args[at].toWellFormed();
      const answer: unknown = proceed();
      signal("answered");
      return answer;
    });
  }
  wrap(window, "open", (proceed, args) => {
    const opened: Window | null = proceed();
    // With `noopener` a tab opens and the result is null.
    if (opened ? opened !== top && opened.parent === opened : /noopener|noreferrer/.test(args[2])) signal("tab");
    return opened;
  });
  wrap(HTMLElement.prototype, "click", (proceed, _, element) => {
    beforeDetachedClick(element);
    return proceed();
  });
  wrap(EventTarget.prototype, "dispatchEvent", (proceed, args, target) => {
    if (args[0]?.type === "click") beforeDetachedClick(target);
    return proceed();
  });
  wrap(HTMLInputElement.prototype, "showPicker", (proceed, _, input) =>
    isFileInput(input) && signal("choosing") ? input.click() : proceed(),
  );
}
