import type { Addition } from "../../engine/points.ts";
import type { Plugin } from "../../engine/types.ts";
import { lstat } from "../../system/files.ts";
import type { Scene } from "../scene.ts";
import type { Means } from "./events.ts";
import { memoriesFile, memoryDir, planFile, scopesAt } from "./scope.ts";

const options = { name: "memory" };

const events = () => import("./events.ts");

const added = (context: string | undefined): Addition | undefined => (context ? { context } : undefined);

/** Recalls at the start and on prompts, keeps the working set over a compaction, and queues the session at its end. */
export function memory(scene: Scene, means: Means, { paused }: { readonly paused: boolean }): Plugin {
  const { place, session, config } = scene;

  const whileOn: Plugin = (hooks) => {
    hooks.intercept(
      "onSessionStart",
      async ({ source }) => added((await events()).atStart(scene, means, source)),
      options,
    );
    hooks.intercept(
      "beforePrompt",
      async ({ text, byPerson }) => {
        const hasAny = byPerson && scopesAt(place).some((scope) => lstat(memoriesFile(scope)));
        return hasAny ? added((await events()).atPrompt(scene, text)) : undefined;
      },
      options,
    );
    hooks.intercept(
      "beforeCompact",
      async (_event, { signal }) => (await events()).atCompaction(scene, means, signal),
      options,
    );
    hooks.intercept("onSessionEnd", async () => (await events()).atEnd(scene, means), options);
  };

  // Someone who has never had memory on gets no file from it.
  const wasOn = (): boolean => config.memory.enabled || lstat(memoryDir(place.state)) !== undefined;
  const whileOff: Plugin = (hooks) => {
    hooks.intercept(
      "beforePrompt",
      async ({ text }) => (wasOn() ? (await events()).overhear(scene, text) : undefined),
      options,
    );
    hooks.intercept("onSessionEnd", async () => (wasOn() ? (await events()).dropSession(scene) : undefined), options);
  };

  const finishing: Plugin = (hooks) => {
    const finish = async (): Promise<undefined> => void (await import("./forgetting.ts")).finishForgetting(place);
    for (const point of ["onSessionStart", "beforePrompt"] as const) hooks.intercept(point, finish, options);
  };

  if (session.agent) return () => {};
  return (hooks) => {
    if (lstat(planFile(place))) hooks.use(finishing);
    hooks.use(config.memory.enabled && !paused ? whileOn : whileOff);
  };
}
