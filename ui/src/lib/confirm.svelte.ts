export interface Question {
  title: string;
  /** What will be lost. */
  detail: string;
  /** The label of the button that goes ahead. */
  verb: string;
  /** Runs with the dialog still up, which shows its failure. */
  action: () => Promise<unknown>;
}

export const asked = $state<{ question?: Question }>({});

/** Asks before doing something that cannot be undone. */
export function confirmFirst(question: Question): void {
  asked.question = question;
}
