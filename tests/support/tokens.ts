import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** The text's length in o200k_base tokens. Not in index.ts, because loading the vocabulary takes a while. */
export const tokens = (text: string): number => countTokens(text);
