import { bansOf } from "../../records/bans.ts";
import type { FileRule } from "../../system/config/own-rules.ts";
import { objectionsTo, type Wording } from "../own-rules/objections.ts";
import type { Rule } from "../rule.ts";

const commands: Rule = {
  id: "custom.command",
  verdict: "ask",
  summary: "A command that breaks one of `rules.commands`, however it is wrapped",
  translations: { zh: "你在配置中为这条命令设了规则" },
  check: (call) => (call.config.rules.commands.length > 0 ? objectionsTo(call, call.config.rules.commands) : []),
};

const tools: Rule = {
  id: "custom.tool",
  verdict: "ask",
  summary: "A tool listed in `rules.tools`",
  translations: { zh: "你在配置中为这个工具设了规则" },
  check: (call) => (call.config.rules.tools.length > 0 ? objectionsTo(call, call.config.rules.tools) : []),
};

/** `rules.protect` is short for a rule that asks. */
const protecting = (paths: FileRule["paths"]): FileRule => ({ paths, verdict: "ask", reason: "the path is protected" });

const PROTECTED: Partial<Wording> = {
  name: ({ reason }) => ({ en: `a rule in Pawl's config: ${reason}`, zh: "你在 Pawl 配置中设的规则：该路径受保护" }),
};

const paths: Rule = {
  id: "custom.path",
  verdict: "ask",
  summary: "Doing to a file what `rules.files` forbids, or changing or deleting a path in `rules.protect`",
  translations: { zh: "你在配置中为这个路径设了规则" },
  check(call) {
    const { files, protect } = call.config.rules;
    return [
      ...(files.length > 0 ? objectionsTo(call, files) : []),
      ...(protect.length > 0 ? objectionsTo(call, [protecting(protect)], PROTECTED) : []),
    ];
  },
};

const spoken: Rule = {
  id: "custom.spoken",
  verdict: "deny",
  summary: "What you have told the agent not to do in this session, until you lift that",
  translations: { zh: "你在本次会话中说过不要这样做" },
  check(call) {
    const rules = bansOf(call).map(({ rule }) => rule);
    const name: Wording["name"] = ({ reason }) => ({
      en: `what the person said in this session: "${reason}"`,
      zh: `你在本次会话中说过的话：“${reason}”`,
    });
    const instead = "Go on without it. If it is needed, ask the person to say in plain words that you may do it.";
    return rules.length > 0 ? objectionsTo(call, rules, { name, instead }) : [];
  },
};

export const CUSTOM_RULES = [paths, commands, tools, spoken];
