import { code, page, table } from "./markdown.mjs";

const PLAIN = {
  additionalContext: "plain text as context",
  summaryRequest: "plain text joins the summary request",
  worktreePath: "plain text as the path",
};

const rowOf = ([name, { input, matchOn, block = "", output = [], plain }]) => [
  name,
  Object.keys(input).map(code).join(", "),
  matchOn ? code(matchOn) : "",
  block,
  [...output.map(code), ...(plain ? [PLAIN[plain]] : [])].join(", "),
];

export const hookEventsPage = (groups) =>
  page({ source: "src/protocol/events.ts", title: "Hook events" }, [
    'These are the events that [your own hooks](../hooks.md) can take. Every payload also has `session_id`, `transcript_path`, `cwd` and `hook_event_name`, and whatever else the host sends. A hook blocks by exiting with 2 or by printing `decision: "block"`. Its outputs go inside `hookSpecificOutput`.',
    ...Object.entries(groups).flatMap(([group, events]) => [
      `## ${group}`,
      table(["Event", "Input", "Matches on", "A block", "Output"], Object.entries(events).map(rowOf)),
    ]),
  ]);
