import type { EventContext } from "../../assess/assessment.ts";
import type { Addition } from "../../engine/points.ts";
import type { Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { lstat } from "../../system/files.ts";
import type { MemoryRuntime } from "./events.ts";
import { memoriesFile, memoryDir, planFile, scopesAt } from "./scope.ts";

const events = () => import("./events.ts");

const added = (context: string | undefined): Addition | undefined => (context ? { context } : undefined);

/** Recalls at the start and on prompts, keeps the working set over a compaction, and queues the session at its end. */
export function memory(ctx: EventContext, runtime: MemoryRuntime, { paused }: { readonly paused: boolean }): Plugin {
  const { place, session, config } = ctx;
  const hasAny = (): boolean => scopesAt(place).some((scope) => lstat(memoriesFile(scope)));

  const whileOn: Plugin = (hooks) => {
    hooks.intercept("onSessionStart", async ({ source }) => added((await events()).atStart(ctx, runtime, source)));
    hooks.intercept("onSessionStart", async ({ source }, { notify }) => {
      if (source === "compact" || !session.attended || !hasAny()) return;
      for (const offer of (await import("./offers.ts")).newOffers(ctx)) notify(offer);
    });
    hooks.intercept("beforePrompt", async ({ text, byPerson }) =>
      byPerson && hasAny() ? added((await events()).atPrompt(ctx, text)) : undefined,
    );
    hooks.intercept("beforeCompact", async (_event, { signal }) => (await events()).atCompaction(ctx, runtime, signal));
    hooks.intercept("onSessionEnd", async () => (await events()).atEnd(ctx, runtime));
  };

  // Someone who has never had memory on gets no file from it.
  const wasOn = (): boolean => config.memory.enabled || lstat(memoryDir(place.state)) !== undefined;
  const whileOff: Plugin = (hooks) => {
    hooks.intercept("beforePrompt", async ({ text }) => (wasOn() ? (await events()).skipPrompt(ctx, text) : undefined));
    hooks.intercept("onSessionEnd", async () => (wasOn() ? (await events()).dropSession(ctx) : undefined));
  };

  const finishing: Plugin = (hooks) => {
    const finish = async (): Promise<undefined> => void (await import("./forgetting.ts")).finishForgetting(place);
    for (const point of ["onSessionStart", "beforePrompt"] as const) hooks.intercept(point, finish);
  };

  if (session.agent) return () => {};
  return withOptions({ name: "memory" }, (hooks) => {
    if (lstat(planFile(place))) hooks.use(finishing);
    hooks.use(config.memory.enabled && !paused ? whileOn : whileOff);
  });
}
