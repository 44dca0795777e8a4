import { messageOf } from "../../engine/errors.ts";
import { allEntries } from "../../features/user-hooks/entries.ts";
import { HOSTS } from "../../hosts/index.ts";
import { type DoctorFinding, fine, warning } from "../../hosts/install/installer.ts";
import type { Config } from "../../system/config/schema.ts";
import { whyNoModel } from "../../system/models/consent.ts";
import { usedToday } from "../../system/models/ledger.ts";
import { describeRoute, routeFor } from "../../system/models/route.ts";
import type { Place } from "../../system/place.ts";
import { readRecord } from "../install/record.ts";

/** Where model calls would go, and what they have used today. It makes none. */
export function modelFindings(place: Place, { model, hooks }: Config): DoctorFinding[] {
  const refusal = whyNoModel(place.state, model);
  if (refusal) {
    const isNeeded = allEntries(hooks).some(({ handler }) => handler.type === "prompt" || handler.type === "agent");
    const message = `No model is called${isNeeded ? ", so your prompt and agent hooks fail" : ""}: ${refusal}.`;
    return [(isNeeded ? warning : fine)("model", message)];
  }

  const { calls, failed, tokens } = usedToday(place.state);
  const failures = failed > 0 ? ` (${failed} failed)` : "";
  const use = `Today: ${calls} of ${model.dailyCalls} calls${failures}, ${tokens} of ${model.dailyTokens} tokens.`;
  const isSpent = calls >= model.dailyCalls || tokens >= model.dailyTokens;
  const registered = HOSTS.filter(({ id }) => readRecord(place).registrations.some(({ host }) => host === id));
  const findings = (registered.length > 0 ? registered : HOSTS).map(({ id, services }) => {
    try {
      const route = describeRoute(routeFor(place, model, services?.modelCli));
      return (isSpent ? warning : fine)("model", `Model calls go to ${route}. ${use}`);
    } catch (error) {
      const from = (model.provider ?? "host") === "host" ? ` from ${id}` : "";
      return warning("model", `No model can be called${from}: ${messageOf(error)}. ${use}`);
    }
  });
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}
