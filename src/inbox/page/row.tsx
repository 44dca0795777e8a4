import type { Outcome, Row, Turn } from "../api.ts";
import { usePage } from "./context.ts";
import { Icon, type IconName, Text } from "./parts.tsx";
import { UndoButton } from "./undo.tsx";

const KIND_ICONS: Partial<Record<Row["kind"], IconName>> = { prompt: "prompt", stop: "stop", answer: "inbox" };

const OUTCOME_ICONS: Readonly<Record<Outcome, IconName>> = {
  ran: "check",
  failed: "loss",
  refused: "ban",
  declined: "cross",
  parked: "pause",
  asking: "inbox",
  running: "call",
  unreported: "unknown",
};

const MAY_HAVE_RUN: readonly Outcome[] = ["ran", "failed", "running", "unreported"];

/** The summaries of these are words of the host's protocol. */
const UNSAID: readonly Row["kind"][] = ["start", "end", "compaction", "answer"];

export function RowView({ row }: { row: Turn["rows"][number] }) {
  const { language, t } = usePage();
  const { kind, outcome, gate, answer, approved, files, fileCount } = row;
  const verdict = gate ? undefined : row.verdicts.find((each) => each !== "pass");
  const detail = [row.detail ?? [], approved ? t.turn.approved + language.labels.colon + approved : []]
    .flat()
    .join("\n");
  const line = (
    <>
      <b>
        <Text>{row.tool ?? t.rows[kind]}</Text>
      </b>{" "}
      <span class="summary">
        <Text>{UNSAID.includes(kind) ? "" : row.summary}</Text>
      </span>
    </>
  );
  return (
    <li class={`row is-${kind} ${outcome ?? ""}`}>
      <time dateTime={row.at} title={new Date(row.at).toLocaleString(language.code)}>
        {new Date(row.at).toLocaleTimeString(language.code, { hourCycle: "h23" })}
      </time>
      <Icon name={outcome ? OUTCOME_ICONS[outcome] : (KIND_ICONS[kind] ?? "dot")} />
      <div>
        {detail ? (
          <details>
            <summary>{line}</summary>
            <p>
              <Text>{detail}</Text>
            </p>
          </details>
        ) : (
          line
        )}
        {fileCount > 0 && files.join() !== row.summary && (
          <small class="touched">
            <Text>{t.turn.files(files, fileCount)}</Text>
          </small>
        )}
      </div>
      <div class="tags">
        {row.subagent && <span class="pill">{t.subagent}</span>}
        {verdict && row.rules[0] && <span class="rule">{row.rules[0]}</span>}
        {verdict && row.verdicts.includes("pass") && <span class="pill ask">{t.turn.wouldHave[verdict]}</span>}
        {verdict && !outcome && !answer && <span class={`pill ${verdict}`}>{language.verdicts[verdict]}</span>}
        {approved && <span class="pill">{t.turn.approved}</span>}
        {gate && <span class={`pill ${gate}`}>{t.gates[gate]}</span>}
        {answer && outcome !== "declined" && <span class={`pill ${answer}`}>{t.answers[answer]}</span>}
        {outcome && <span class={`pill outcome ${outcome}`}>{t.outcomes[outcome]}</span>}
        {row.snapshot && outcome && MAY_HAVE_RUN.includes(outcome) && (
          <UndoButton verb="undo" snapshot={row.snapshot} subject={row.summary} />
        )}
      </div>
    </li>
  );
}
