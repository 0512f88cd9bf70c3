import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    languageOptions: { ecmaVersion: 2023, globals: { ...globals.browser, Plotly: false, React: false, ReactDOM: false, dash_clientside: false } },
    rules: { "eqeqeq": ["error", "smart"], "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
];
