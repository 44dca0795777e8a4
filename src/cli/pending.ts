import { isSuccess } from "../assess/explain/languages/index.ts";
import { cardText } from "../assess/explain/render.ts";
import { type Choice, respond } from "../features/approvals/respond.ts";
import { isAnswerable, isNotice, MAX_MESSAGE } from "../records/requests/request.ts";
import { isRequestId, RequestStore } from "../records/requests/store.ts";
import { pawlCommand } from "../system/self.ts";
import { oneLine } from "../system/text.ts";
import { currentPlace, print, printJson, type Register, UserError } from "./command.ts";
import { LANG_OPTION, languageHere } from "./language.ts";
import { paint } from "./style.ts";

interface Options {
  readonly lang?: string;
  readonly json?: boolean;
  readonly message?: string;
}

function list({ lang, json }: Options): void {
  const place = currentPlace();
  const language = languageHere(place, lang);
  const cards = new RequestStore(place.state).cards().filter(({ kind }) => kind !== "question");
  if (json) {
    return printJson(
      cards.map((card) => {
        const { id, kind, at, expires, host, session, agent, project, explanation } = card;
        const call = { tool: explanation?.tool, call: explanation?.call, explanation: cardText(card, language) };
        return { id, kind, answerable: isAnswerable(card), at, expires, host, session, agent, project, ...call };
      }),
    );
  }
  const pawl = pawlCommand(place);
  const entries = cards.map((card) => {
    const { title, hint } = language.requests[card.kind];
    const commands = isAnswerable(card) ? [`${pawl} approve ${card.id}`, `${pawl} deny ${card.id}`] : [];
    return [
      `${paint("bold", card.id)}  ${paint("yellow", title)}  ${paint("dim", new Date(card.at).toLocaleString("sv"))}`,
      cardText(card, language),
      paint("dim", [hint, ...commands].join("  ")),
    ]
      .join("\n")
      .replaceAll("\n", "\n  ");
  });
  print(entries.join("\n\n") || language.nothingPending);
}

/** For `approve` and `deny`. It takes only a whole id: a shorter one could come to mean a newer request. */
async function answer(id: string, choice: Choice, { json, message }: Options): Promise<void> {
  if (message && message.length > MAX_MESSAGE)
    throw new UserError(`A message holds at most ${MAX_MESSAGE} characters, and this has ${message.length}.`);
  const place = currentPlace();
  if (!isRequestId(id))
    throw new UserError(
      `"${oneLine(id, 40)}" is no request's id. Give a whole one, as \`${pawlCommand(place)} pending\` shows it.`,
    );
  const { results, requests } = languageHere(place);
  const card = new RequestStore(place.state).cards().find((each) => each.id === id);
  // There is nothing to refuse in a notice, so denying one puts it away.
  const meant = card && isNotice(card) && choice === "deny" ? "dismiss" : choice;
  const result = await respond(place, id, meant, message);
  const advice = result === "unanswerable" && card ? ` ${requests[card.kind].hint}` : "";
  if (!isSuccess(result)) throw new UserError(`${oneLine(id, 40)}: ${results[result]}${advice}`);
  if (json) printJson({ id, result });
  else print(results[result]);
}

export const pending: Register = (program) => {
  program
    .command("pending")
    .description("list what waits for you, from all agents, each with its explanation")
    .option(...LANG_OPTION)
    .option("--json", "print JSON")
    .action(list);
};

export const approve: Register = (program) => {
  program
    .command("approve")
    .description("let one waiting call run, once")
    .argument("<id>", "the id that `pawl pending` shows")
    .option("--json", "print JSON")
    .action((id: string, options: Options) => answer(id, "approve", options));
};

export const deny: Register = (program) => {
  program
    .command("deny")
    .description("refuse one waiting call, or dismiss a notice")
    .argument("<id>", "the id that `pawl pending` shows")
    .argument("[message...]", "what to tell the agent")
    .option("-m, --message <text>", "give the message as an option")
    .option("--json", "print JSON")
    .action((id: string, words: string[], options: Options) =>
      answer(id, "deny", { ...options, message: [options.message ?? [], words].flat().join(" ") }),
    );
};
