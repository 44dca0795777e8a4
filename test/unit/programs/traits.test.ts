import { expect, test } from "vitest";
import { hasTrait } from "../../../src/effects/effect.ts";
import { createFixture } from "../../support/fixture.ts";
import { effectsOf } from "../../support/guard.ts";

const fixture = createFixture();
const has = (trait, command) => effectsOf(fixture, command).some((effect) => hasTrait(effect, trait));

test.each([
  "npm run dev",
  "cd web && PORT=3000 pnpm --filter shop dev > dev.log 2>&1",
  "npm start",
  "yarn test:watch",
  "npx vite --port 5173",
  "npx next dev",
  "tsc --watch",
  "python3 -m http.server 8000",
  "python manage.py runserver",
  "docker compose up",
  "tail -f app.log",
  "rails server",
  "hugo server",
  "ng serve",
  "cargo watch -x test",
  "wrangler dev",
  "yarn workspace web run dev",
  "bun run --watch a.ts",
  "node --watch a.js",
  "kubectl get pods --watch",
  "nx run web:serve",
  "nuxt start",
  "vite web",
])("%j runs until it is stopped", (command) => {
  expect(has("server", command)).toBe(true);
});

test.each([
  "",
  "sleep 30",
  "kubectl --context dev apply -f a.yml",
  "cdk --profile dev deploy",
  "npm install serve",
  "git commit -m 'Run npm run dev first'",
  "npm test",
  "npm run build",
  "npm install --save-dev vitest",
  "npm run dev-setup",
  "npx vite build",
  "npx vitest run --watch=false",
  "make all > /dev/null",
  "./codemod.sh vite.config.ts",
])("%j ends by itself", (command) => {
  expect(has("server", command)).toBe(false);
});

test.each([
  "npm test",
  "cd src && pnpm --filter shop lint",
  "go test ./...",
  "cargo clippy",
  "python -m pytest",
  "uv run mypy .",
  "./scripts/run-tests.sh",
  "node --test",
  "bash scripts/test.sh",
  "cargo fmt --check",
  "cmake --build b",
  "yarn workspace web run test",
  "make",
  "mise run test:ci",
])("%j is a check", (command) => expect(has("check", command)).toBe(true));

test.each([
  "grep -r test src",
  "ls build",
  "git commit -m 'Fix the build'",
  "npm install lint-staged",
  "test -f README.md",
])("%j is no check", (command) => expect(has("check", command)).toBe(false));
