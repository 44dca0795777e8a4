import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const project = (name, { setup = [], ...options }) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    globalSetup: ["test/support/scratch.ts", ...setup],
    setupFiles: "test/support/each-file.ts",
    ...options,
  },
});
const built = { setup: ["test/support/build.ts"], testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    // Tests often wait for a process that is itself waiting, and one more worker than cores fills those gaps.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // A worker that is not isolated loads the source, and makes the shared fixtures, once for all its files.
      project("quick", { ...built, isolate: false, include: ["test/{unit,product}/**/*.test.ts"] }),
      project("slow", { ...built, isolate: false }),
      project("shipped", {
        ...built,
        isolate: false,
        include: ["test/unit/programs/*.test.ts", "test/unit/{rules,shell,sql,hosts/self-protection}.test.ts"],
        provide: { isShipped: true },
      }),
      project("agents", built),
      project("browser", built),
      project("platforms", built),
      project("frameworks", { ...built, setup: ["test/frameworks/setup.ts"], testTimeout: 90_000 }),
    ],
  },
});
