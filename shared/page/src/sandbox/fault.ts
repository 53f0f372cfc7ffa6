export type FaultCode =
  | "bad_selector"
  | "not_found"
  /** The ref is not this document's. Another frame may hold it. */
  | "foreign_ref"
  | "stale_ref"
  | "ambiguous"
  | "not_visible"
  | "covered"
  | "disabled"
  | "read_only"
  | "moving"
  | "wrong_element"
  | "bad_value"
  | "no_effect";

/** Why a command could not be carried out, worded for the agent. */
export class Fault extends Error {
  readonly code: FaultCode;

  constructor(code: FaultCode, message: string) {
    super(message);
    this.code = code;
  }
}
