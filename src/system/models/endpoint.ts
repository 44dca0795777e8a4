// The AI SDK is slow to load: import this module only when a question goes to an endpoint.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, type LanguageModel } from "ai";
import { messageOf } from "../../engine/errors.ts";
import { fetchFor } from "../authorities.ts";
import type { Env } from "../place.ts";
import { oneLine } from "../text.ts";
import { isRecord } from "../values.ts";
import { type Completion, type EndpointRoute, estimateTokens, type Question } from "./model.ts";

type Body = Record<string, unknown>;

/** A reasoning model's limit includes its thinking. Without room for that, it answers with nothing. */
const THINKING_TOKENS = 4000;

const forReasoningModel = ({ max_tokens: limit, ...body }: Body): Body => ({
  ...body,
  max_completion_tokens: Number(limit) + THINKING_TOKENS,
});

const refusesMaxTokens = (error: unknown): boolean =>
  APICallError.isInstance(error) &&
  (error.statusCode === 400 || error.statusCode === 422) &&
  /max_tokens/.test(error.responseBody ?? "") &&
  /unsupported|not (?:supported|permitted|allowed)|instead/i.test(error.responseBody ?? "");

function modelOf(route: EndpointRoute, env: Env, transformRequestBody?: (body: Body) => Body): LanguageModel {
  const { provider, model, baseUrl: baseURL, apiKey } = route;
  // A redirect would carry the key and the question to an address that config never named.
  const fetchHere: typeof fetch = (url, init) => fetchFor(env)(url, { ...init, redirect: "error" });
  // Given no key at all, the Anthropic client would look for one in the environment.
  return provider === "anthropic"
    ? createAnthropic({ baseURL, apiKey: apiKey ?? "none", fetch: fetchHere })(model)
    : createOpenAICompatible({ name: "pawl", baseURL, apiKey, fetch: fetchHere, transformRequestBody })(model);
}

export async function askEndpoint(
  route: EndpointRoute,
  question: Question,
  { env, signal }: { readonly env: Env; readonly signal: AbortSignal },
): Promise<Completion> {
  // The SDK prints its warnings on stdout, where a hook's reply goes.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  // A retry would be a call that the daily cap does not see.
  const ask = (model: LanguageModel) => generateText({ ...question, model, maxRetries: 0, abortSignal: signal });
  try {
    // `max_tokens` goes first, because some servers ignore its successor, and would answer without a limit.
    const { text, usage } = await ask(modelOf(route, env)).catch((error: unknown) => {
      if (route.provider === "anthropic" || !refusesMaxTokens(error)) throw error;
      return ask(modelOf(route, env, forReasoningModel));
    });
    const { inputTokens: input = estimateTokens(question), outputTokens: output = Math.ceil(text.length / 3) } = usage;
    return { text, usage: { input, output } };
  } catch (error) {
    signal.throwIfAborted();
    const status = isRecord(error) && error.statusCode ? `answered with status ${error.statusCode}` : "failed";
    const cause = route.apiKey ? messageOf(error).replaceAll(route.apiKey, "[key]") : messageOf(error);
    throw new Error(`${new URL(route.baseUrl).host} ${status}: ${oneLine(cause, 300)}`);
  }
}
