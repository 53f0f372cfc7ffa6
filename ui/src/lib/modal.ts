/** An attachment that opens a `<dialog>` as a modal, and returns the focus when it goes. */
export function modal(dialog: HTMLDialogElement): () => void {
  const opener = document.activeElement;
  dialog.showModal();
  return () => {
    if (opener instanceof HTMLElement) opener.focus();
  };
}
