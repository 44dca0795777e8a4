import { useState } from "preact/hooks";
import { hostName } from "../../assess/explain/render.ts";
import { type Narrowing, OUTCOMES, type Timeline, type Turn } from "../api.ts";
import { useData } from "./client.ts";
import { usePage } from "./context.ts";
import { dateAndTime, Problem, Text } from "./parts.tsx";
import { RowView } from "./row.tsx";
import { UndoButton } from "./undo.tsx";
import { WorkView } from "./work.tsx";

const MORE_ROWS = 200;

function Head({ turn: { at, host, project, prompt, snapshot, gate, outcomes, work } }: { turn: Turn }) {
  const { language, t } = usePage();
  const title = prompt ?? (host ? t.turn.noPrompt : t.turn.byYou);
  return (
    <header>
      <h2 class={prompt === undefined ? "hint" : undefined}>
        <Text>{title}</Text>
      </h2>
      {snapshot && work && <UndoButton verb="rewind" snapshot={snapshot} subject={title} />}
      <small>
        <span>
          <Text>{project}</Text>
          {host && ` · ${hostName(host)}`} · <time dateTime={at}>{dateAndTime(at, language.code)}</time>
        </span>
        {OUTCOMES.filter((outcome) => outcomes[outcome]).map((outcome) => (
          <span key={outcome} class={`state ${outcome}`}>
            {t.files.tally(t.outcomes[outcome], outcomes[outcome] ?? 0)}
          </span>
        ))}
        {work?.isTakenBack && <span class="pill">{t.turn.takenBack}</span>}
        {gate && <span class={`pill ${gate}`}>{t.gates[gate]}</span>}
      </small>
    </header>
  );
}

export function TurnView({ turn, query, revision }: { turn: Turn; query: Narrowing; revision: number }) {
  const { t } = usePage();
  const [limit, setLimit] = useState(0);
  const route = `timeline?${new URLSearchParams({ ...query, turn: String(turn.seq), rows: String(limit) })}`;
  const { data, error } = useData<Timeline>(limit > 0 ? route : undefined, revision);
  const { rows, earlier } = data?.turns[0] ?? turn;
  const { snapshot, work, outcomes } = turn;
  return (
    <section class="panel turn">
      <Head turn={turn} />
      <Problem>{error}</Problem>
      {earlier > 0 && (
        <button type="button" class="earlier" onClick={() => setLimit(rows.length + MORE_ROWS)}>
          {t.turn.earlier(Math.min(earlier, MORE_ROWS), earlier)}
        </button>
      )}
      <ol>
        {rows.map((row) => (
          <RowView key={row.seq} row={row} />
        ))}
      </ol>
      {snapshot && work && <WorkView work={work} snapshot={snapshot} revision={JSON.stringify([outcomes, work])} />}
    </section>
  );
}
