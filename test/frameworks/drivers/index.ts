// A driver runs one real framework against a scripted model, with the prompt "Go." and one tool, `deploy({ env })`.
//
// It is given `hooks` (or none, for the bare framework), `execute` (the tool), a `signal`, `models` (on which it sets
// `other`, a second model) and `steps`: for each turn `{ envs }` (calls), `{ text }` or `{ fail: true }`, and then "Done."
// It fills in `report`: `requests` (`{ model, text, results }`, with each tool result as `{ text, isError }`) and
// `history` (as one text). It rejects as the framework does.
import { aiSdk } from "./ai-sdk.ts";
import { claude } from "./claude-agent-sdk.ts";
import { langchain } from "./langchain.ts";
import { openai } from "./openai-agents.ts";
import { pi } from "./pi.ts";

/** By the framework's column in docs/library.md, then by the way it is called. */
export const DRIVERS = {
  pi: { prompt: pi },
  "AI SDK": {
    generateText: aiSdk("generateText"),
    streamText: aiSdk("streamText"),
    "agent.generate": aiSdk("generate"),
    "agent.stream": aiSdk("stream"),
  },
  "OpenAI Agents": { run: openai(false), stream: openai(true) },
  LangChain: { invoke: langchain("invoke"), stream: langchain("stream"), streamEvents: langchain("streamEvents") },
  "Claude Agent SDK": { query: claude },
};

export async function drive(driver, { execute = ({ env }) => `deployed to ${env}`, steps = [], ...job }) {
  const report = { requests: [], ran: [], history: "", error: undefined };
  const watched = (input) => report.ran.push(input) && execute(input);
  try {
    await driver({ models: {}, ...job, steps: [...steps], execute: watched }, report);
  } catch (error) {
    report.error = error;
  }
  await job.hooks?.settled();
  return { ...report, results: report.requests.at(-1)?.results ?? [], texts: report.requests.map(({ text }) => text) };
}
