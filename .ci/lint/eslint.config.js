import js from "@eslint/js";
import globals from "globals";

const workers = ["src/web/board/worker.js", "src/web/board/offline.js"];

export default [
  js.configs.recommended,
  { files: ["src/web/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["src/web/board/**/*.js"], ignores: workers, languageOptions: { globals: { ...globals.browser, BoardView: "readonly" } } },
  { files: workers, languageOptions: { sourceType: "script", globals: { ...globals.worker, ...globals.serviceworker } } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
