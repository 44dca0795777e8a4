// A bundle of its own, and a small one: this is all of the explanations that a passing call ever loads.

import type { Assessment } from "../../assess/assessment.ts";
import { withAsker } from "../../assess/explain/asker.ts";
import { withConcerns } from "../../assess/explain/concerns.ts";
import type { Language } from "../../assess/explain/languages/en.ts";
import { languageFor, wantedLanguage } from "../../assess/explain/languages/index.ts";
import { forDialog, inOneLine } from "../../assess/explain/render.ts";
import { touchesOf } from "../../assess/explain/touches.ts";
import type { Caller } from "../../protocol/caller.ts";

const languageOf = ({ config, place }: Caller): Language => languageFor(wantedLanguage(config, place.env));

export const summaryOf = (call: Assessment): string | undefined => inOneLine(touchesOf(call), languageOf(call));

export const explainEdit = async (call: Assessment, agentType: unknown): Promise<string> =>
  forDialog(withAsker(withConcerns(await call.explanation(), []), call, agentType), languageOf(call));
