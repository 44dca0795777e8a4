import { expect, test } from "vitest";
import { pointsNamedIn } from "../../src/features/user-hooks/typescript/points.ts";

const pointsOf = (code: string, ...imports: string[]) => pointsNamedIn([{ code, imports }]);

test("the points that a hook's text names are all that it can register at", () => {
  const code = `var _fs = require('node:fs'); // intercept every prompt
    hooks.intercept("beforePrompt", a); if (late) hooks.subscribe(\n'onSessionEnd', b);`;
  expect(pointsOf(code, "node:fs", "./_other.ts", "pawl-hooks")).toEqual(["beforePrompt", "onSessionEnd"]);
});

test.each([
  ["hooks.intercept(point, a)"],
  ['hooks.intercept("before" + what, a)'],
  ["const { intercept: on } = hooks"],
  ['hooks["subscribe"](point, a)'],
  ["hooks.use(require(name))"],
  ["eval(text)"],
  ["hooks.use(require('a-package'))", "a-package"],
  ["require('node:vm').runInThisContext(text)(hooks)", "node:vm"],
])("%s could register anywhere", (code, ...imports) => {
  expect(pointsOf(code, ...imports)).toBeUndefined();
});
