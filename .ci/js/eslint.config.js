// Paths are from the top of the repository, where `npm run lint` runs ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // The player must run anywhere, so it gets no globals of a page or of Node.
  {
    files: ["spite/export/player/**/*.js"],
    languageOptions: { ecmaVersion: 2022, globals: { URL: "readonly" } },
  },
  { files: ["spite/board/*.js", "spite/table/static/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["spite/export/playtest/*.js"],
    languageOptions: { globals: { ...globals.browser, PAGE: "readonly", SpiteLevels: "readonly" } },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
];
