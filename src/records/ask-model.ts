import { messageOf } from "../engine/errors.ts";
import type { Caller } from "../protocol/caller.ts";
import { complete } from "../system/models/complete.ts";
import type { Completion, Question } from "../system/models/model.ts";
import { describeRoute, routeFor } from "../system/models/route.ts";
import { recordNote } from "./journal/write.ts";

export interface ModelRequest extends Question {
  /** What the call is for, in a word or two. `pawl log` shows it. */
  readonly purpose: string;
  /** In place of the model that config names. */
  readonly model?: string;
  readonly signal?: AbortSignal;
}

/**
 * How every feature calls a model: only with the person's agreement, with secrets removed, within the deadline and the
 * daily cap, and on the record. Rejects, naming the cause. Put outside text into the prompt with `asData`.
 */
export async function askModel(
  caller: Caller,
  { purpose, model, signal, ...asked }: ModelRequest,
): Promise<Completion> {
  const { place, config, workspace } = caller;
  const route = routeFor(place, config.model, caller.services?.modelCli, model);
  const question = { ...asked, prompt: workspace.secrets.mask(asked.prompt) };
  const lead = `Model call for ${purpose}, ${describeRoute(route)}`;
  try {
    const completion = await complete(question, { place, settings: config.model, route, purpose, signal });
    recordNote(place, `${lead}: ${completion.usage.input} tokens in, ${completion.usage.output} out`);
    return completion;
  } catch (error) {
    recordNote(place, `${lead}, failed: ${messageOf(error)}`);
    throw error;
  }
}
