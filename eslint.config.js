// @ts-check
import js from "@eslint/js";
import globals from "globals";

// These scripts are older than the checks, and are exempt. The list only ever gets shorter.
const EXEMPT = [
  "service/pages/games/jungle_speed/static/{felt,keypad,play}.js",
  "service/pages/games/speedy_pickers/static/{pad,picture,pieces,play}.js",
  "service/pages/static/{clock,connect,dealt,entries,follow,forms,lobby,new-match,offline}.js",
  "service/pages/static/{order,outbox,outbox-view,picture,projector,pushed,reference,replay}.js",
  "service/pages/static/{ruling,score,server,site,slips,tournament,transcribe,upload,video}.js",
];

/**
 * With `checkJs`, tsc would also check each exempt script that a new one imports. So every other
 * script opts in, and this rule sees to it that none forgets.
 * @type {import("eslint").Rule.RuleModule}
 */
const typeChecked = {
  create: (context) => ({
    Program(node) {
      if (context.sourceCode.lines[0] !== "// @ts-check") {
        context.report({ node, message: "Begin the file with the line // @ts-check" });
      }
    },
  }),
};

export default [
  { ignores: [...EXEMPT, ".venv*/", "tablelog-data/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    plugins: { tablelog: { rules: { "type-checked": typeChecked } } },
    rules: { "tablelog/type-checked": "error" },
  },
];
