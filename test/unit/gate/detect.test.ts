import { expect, test } from "vitest";
import { detectGates } from "../../../src/effects/checks/detect.ts";
import { tempDir, writeFiles } from "../../support/fixture.ts";

const manifest = (scripts, rest) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });

test.each([
  [
    manifest({ test: "jest", lint: "eslint .", typecheck: "tsc" }),
    { tests: "npm test", lint: "npm run lint", types: "npm run typecheck" },
  ],
  [{ ...manifest({ test: "jest" }), "pnpm-lock.yaml": "" }, { tests: "pnpm test" }],
  [manifest({ test: "jest" }, { packageManager: "yarn@4.1.0" }), { tests: "yarn test" }],
  [{ ...manifest({ test: "jest" }), "bun.lock": "" }, { tests: "bun run test" }],
  [
    { ...manifest({}, { devDependencies: { typescript: "5" } }), "tsconfig.json": "{}" },
    { types: "npx --no-install tsc --noEmit" },
  ],
  [manifest({ test: 'echo "Error: no test specified" && exit 1', lint: "eslint --fix ." }), {}],
  [manifest({ test: "jest --watch" }), {}],
  [{ "package.json": "{ broken" }, {}],
  [{ "tests/test_cart.py": "" }, { tests: "python3 -m pytest" }],
  [
    { "pyproject.toml": "[tool.pytest]\n[tool.ruff]\n[tool.mypy]\n", "uv.lock": "" },
    { tests: "uv run pytest", lint: "uv run ruff check .", types: "uv run mypy ." },
  ],
  [{ "go.mod": "" }, { tests: "go test ./...", lint: "go vet ./..." }],
  [
    { "Cargo.toml": "", ...manifest({ test: "jest" }) },
    { "node-tests": "npm test", "rust-tests": "cargo test --no-fail-fast" },
  ],
  [
    { "go.mod": "", Makefile: "test: build\n\tgo test -race ./...\n" },
    { tests: "make test", lint: "go vet ./..." },
  ],
])("%j", (files, gates) => {
  const folder = tempDir();
  writeFiles(folder, files);
  expect(Object.fromEntries(detectGates(folder).map(({ name, run }) => [name, run]))).toEqual(gates);
});
