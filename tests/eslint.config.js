import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(js.configs.recommended, ts.configs.recommended, {
  languageOptions: { globals: globals.node },
  rules: {
    eqeqeq: "error",
    // `await using x = …` is often declared only for its clean-up.
    "@typescript-eslint/no-unused-vars": ["error", { ignoreUsingDeclarations: true, ignoreRestSiblings: true }],
  },
});
