// The "./app.js" that the snippets in docs/library.md import: hooks, and for each framework a model and a tool.
import { Agent } from "@openai/agents";
import { createHooks, deny } from "pawl-hooks";
import * as ai from "./drivers/ai-sdk.ts";
import * as claude from "./drivers/claude-agent-sdk.ts";
import * as langchain from "./drivers/langchain.ts";
import * as openai from "./drivers/openai-agents.ts";
import * as pi from "./drivers/pi.ts";

export const denied = [];
export const hooks = createHooks();
hooks.intercept("beforeToolCall", ({ tool }) => denied.push(tool.name) && deny("Not on Fridays"));

const steps = () => [{ envs: ["prod"] }];
const execute = () => "Deployed";

export const piOptions = pi.piOptions({ steps: steps(), execute });
export const aiModel = ai.aiModel(steps());
export const aiTools = ai.aiTools(execute);
export const openaiAgent = new Agent({
  name: "ops",
  model: openai.openaiModel(steps()),
  tools: [openai.openaiTool(execute)],
});
export const langchainModel = langchain.langchainModel(steps());
export const langchainTools = [langchain.langchainTool(execute)];
const { options } = await claude.claudeOptions([{ tool: "Bash", input: { command: "echo deployed" } }]);
export const claudeOptions = { ...options, tools: ["Bash"] };
