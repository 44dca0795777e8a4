import { RULE_IDS } from "../assess/rules/index.ts";
import { loadConfig } from "../system/config/load.ts";
import { namesModel, storeConsent, storedConsent } from "../system/models/consent.ts";
import type { Place } from "../system/place.ts";
import { confirm, print } from "./command.ts";

/** Asks once whether Pawl may call a model. An upgrade with `--yes` does not overturn an earlier no. */
export async function askAboutModels(place: Place, options: { readonly yes?: boolean }): Promise<void> {
  const { model } = loadConfig({ ...place, project: place.home }, RULE_IDS).config;
  const isSettled = namesModel(model) || storedConsent(place.state) !== undefined;
  if (isSettled || !(options.yes || process.stdin.isTTY)) return;
  print("To write its memory, Pawl can show the prose of each finished session to a cheap model, through that agent's");
  print(`own program and login. Your prompt and agent hooks use it too. The cap is ${model.dailyCalls} calls a day.`);
  const agreed = await confirm("May Pawl call a model?", options);
  storeConsent(place.state, agreed);
  const [state, provider] = agreed ? ["on", "none"] : ["off", "host"];
  print(`Model calls are ${state}. "model": { "provider": "${provider}" } in ~/.pawl/config.json changes that.\n`);
}
