import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["assets/js/upload*.js"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: { ...globals.browser, Plotly: false, React: false, ReactDOM: false, dash_clientside: false } },
    rules: { "eqeqeq": ["error", "smart"], "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
];
