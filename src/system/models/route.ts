import type { Config } from "../config/schema.ts";
import type { Place } from "../place.ts";
import { findOnPath } from "../self.ts";
import { oneLine } from "../text.ts";
import { whyNoModel } from "./consent.ts";
import type { EndpointRoute, ModelCli, Route } from "./model.ts";

class NoRoute extends Error {
  override readonly name = "NoRoute";
}

type Settings = Config["model"];

/** The address is given in full, because the SDK would otherwise take one from a variable that a repository can set. */
const ANTHROPIC = { baseUrl: "https://api.anthropic.com/v1", name: "claude-haiku-4-5", apiKeyEnv: "ANTHROPIC_API_KEY" };

/** What hooks written for Claude Code call a model. An endpoint knows none of these. */
const ALIAS = /^(?:haiku|sonnet|opus)$/;

/** Where a question would go. `wanted` is a caller's own choice of model. Throws `NoRoute` if nowhere. */
export function routeFor(place: Place, settings: Settings, cli?: ModelCli, wanted?: string): Route {
  const refusal = whyNoModel(place.state, settings);
  if (refusal) throw new NoRoute(refusal);
  const { provider } = settings;
  if (provider === "anthropic" || provider === "openai-compatible") {
    return endpointRoute(provider, place, settings, wanted && !ALIAS.test(wanted) ? wanted : undefined);
  }
  if (settings.baseUrl ?? settings.apiKeyEnv) {
    throw new NoRoute('model.baseUrl and model.apiKeyEnv need model.provider to be "anthropic" or "openai-compatible"');
  }
  if (!cli) throw new NoRoute("this host has no program that Pawl can ask, so model.provider must name an endpoint");
  const path = findOnPath(cli.program, place.env);
  if (!path) throw new NoRoute(`\`${cli.program}\` is not on PATH, and Pawl asks its model through it`);
  return { provider: "host", model: wanted ?? settings.name ?? cli.defaultModel, cli, path };
}

function endpointRoute(
  provider: EndpointRoute["provider"],
  { env }: Place,
  settings: Settings,
  wanted?: string,
): Route {
  const usual = provider === "anthropic" ? ANTHROPIC : undefined;
  const { baseUrl = usual?.baseUrl, name = usual?.name } = settings;
  // The usual key goes only to the usual address.
  const keyName = settings.apiKeyEnv ?? (settings.baseUrl === undefined ? usual?.apiKeyEnv : undefined);
  const model = wanted ?? name;
  if (!baseUrl || !model)
    throw new NoRoute(`model.${baseUrl ? "name" : "baseUrl"} is missing, and "${provider}" needs it`);
  const apiKey = keyName && env[keyName]?.trim();
  if (keyName && !apiKey)
    throw new NoRoute(`the variable ${oneLine(keyName)}, which holds the model's key, is not set`);
  return { provider, model, baseUrl, apiKey };
}

/** A route as a person may see it. */
export function describeRoute(route: Route): string {
  const way = route.provider === "host" ? route.cli.program : new URL(route.baseUrl).host;
  return oneLine(`${route.model} through ${way}`);
}
