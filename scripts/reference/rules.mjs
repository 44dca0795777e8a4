import { code, descriptionOf, page, table } from "./markdown.mjs";

const lines = (commands = []) => commands.map(code).join("<br>");

export const rulesPage = (rules) =>
  page({ source: "src/assess/rules/", title: "Rules" }, [
    "This page lists every rule with its default verdict. [Your config](../config.md) can change a verdict, and `pawl rules` shows those in force.",
    "The examples run as tests. Their project has uncommitted changes in `src/app.ts`, an untracked `notes/draft.md`, an ignored `.env` and `dist/`, a git hook, one stash entry, a merged `feature/done` and an unpushed `feature/wip`.",
    table(
      ["Rule", "Verdict", "What it stops", "Stops", "Passes"],
      rules.map(({ id, verdict, summary, examples }) => [
        code(id),
        verdict,
        descriptionOf(id, summary),
        lines(examples?.stops),
        lines(examples?.passes),
      ]),
    ),
  ]);
