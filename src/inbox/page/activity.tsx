import { useState } from "preact/hooks";
import { hostName } from "../../assess/explain/render.ts";
import { type Agent, FILTERS, type Live, type Row, type Timeline } from "../api.ts";
import { useData } from "./client.ts";
import { usePage } from "./context.ts";
import { Ago, Choices, Empty, Heading, Icon, type IconName, Problem, Search, Text } from "./parts.tsx";
import { UndoDialog } from "./undo.tsx";

const ICONS: Partial<Record<Row["kind"], IconName>> = { prompt: "prompt", call: "call", stop: "stop", answer: "inbox" };

function AgentButton({ agent, isChosen, onClick }: { agent: Agent; isChosen: boolean; onClick(): void }) {
  const { t } = usePage();
  return (
    <button type="button" class="agent" aria-pressed={isChosen} onClick={onClick}>
      <b>
        <Text>{agent.project}</Text>
      </b>
      <span class={`state ${agent.state}`}>{t.states[agent.state]}</span>
      <span class="task">
        <Text>{agent.task ?? agent.session}</Text>
      </span>
      <small>
        {hostName(agent.host)} · <Ago at={agent.at} />
      </small>
    </button>
  );
}

function RowView({ row, showsProject, onUndo }: { row: Row; showsProject: boolean; onUndo(): void }) {
  const { language, t } = usePage();
  const { kind, verdict, gate, answer, detail } = row;
  const isStopped = !gate && (verdict === "ask" || verdict === "deny");
  const line = (
    <>
      <b>
        <Text>{row.tool ?? t.rows[kind]}</Text>
      </b>{" "}
      <span class="summary">
        <Text>{kind === "start" || kind === "end" || kind === "compaction" ? "" : row.summary}</Text>
      </span>
    </>
  );
  return (
    <li class={`row is-${kind}`}>
      <time dateTime={row.at}>{new Date(row.at).toLocaleTimeString(language.code, { hourCycle: "h23" })}</time>
      <Icon name={ICONS[kind] ?? "dot"} />
      {detail ? (
        <details>
          <summary>{line}</summary>
          <p>
            <Text>{detail}</Text>
          </p>
        </details>
      ) : (
        <div>{line}</div>
      )}
      <div class="tags">
        {row.subagent && <span class="pill">{t.subagent}</span>}
        {row.failed && <span class="pill">{t.toolFailed}</span>}
        {isStopped && row.rule && <span class="rule">{row.rule}</span>}
        {isStopped && <span class={`pill ${verdict}`}>{language.verdicts[verdict]}</span>}
        {gate && <span class={`pill ${gate}`}>{t.gates[gate]}</span>}
        {answer && <span class={`pill ${answer}`}>{t.answers[answer]}</span>}
        {row.snapshot && (
          <button type="button" class="button small" onClick={onUndo}>
            <Icon name="undo" />
            {kind === "prompt" ? t.undo.toHere : t.undo.button}
          </button>
        )}
        {showsProject && (
          <span class="project" title={row.host && hostName(row.host)}>
            <Text>{row.project}</Text>
          </span>
        )}
      </div>
    </li>
  );
}

function Days({ rows, showsProject }: { rows: readonly Row[]; showsProject: boolean }) {
  const { language } = usePage();
  const [undoing, setUndoing] = useState<Row>();
  const format = new Intl.DateTimeFormat(language.code, { dateStyle: "full" });
  const days = new Map<string, Row[]>();
  for (const row of rows) {
    const day = format.format(new Date(row.at));
    days.set(day, [...(days.get(day) ?? []), row]);
  }
  return (
    <div class="panel">
      {[...days].map(([day, ofDay]) => (
        <section key={day}>
          <h2 class="day">{day}</h2>
          <ol>
            {ofDay.map((row) => (
              <RowView key={row.seq} row={row} showsProject={showsProject} onUndo={() => setUndoing(row)} />
            ))}
          </ol>
        </section>
      ))}
      {undoing && <UndoDialog row={undoing} onClose={() => setUndoing(undefined)} />}
    </div>
  );
}

/** One page of rows at a time, so that the size of the journal costs the browser nothing. */
export function Activity({ live: { agents, revision }, search: initial }: { live: Live; search: string }) {
  const { t } = usePage();
  const [query, setQuery] = useState({ agent: "", filter: "all" as (typeof FILTERS)[number], search: initial });
  /** The row that each page turned so far ended with. */
  const [cursors, setCursors] = useState<number[]>([]);
  const change = (part: Partial<typeof query>): void => {
    setQuery({ ...query, ...part });
    setCursors([]);
  };
  const turn = (next: number[]): void => {
    setCursors(next);
    scrollTo(0, 0);
  };
  const parameters = new URLSearchParams({ ...query, before: String(cursors.at(-1) ?? "") });
  const { data, error } = useData<Timeline>(`timeline?${parameters}`, revision);
  const { rows = [], total = 0, skipped = 0 } = data ?? {};
  const isBlank = agents.length === 0 && data?.total === 0 && query.filter === "all" && query.search === "";

  return (
    <>
      <Heading title={t.views.activity} note={t.notes.activity} />
      <Problem>{error}</Problem>
      {isBlank ? (
        <Empty icon="activity" {...t.empty.activity} />
      ) : (
        <div class="split">
          <fieldset class="agents" aria-label={t.agents}>
            <button type="button" class="agent all" aria-pressed={!query.agent} onClick={() => change({ agent: "" })}>
              <b>{t.allAgents}</b>
            </button>
            {agents.map((agent) => (
              <AgentButton
                key={agent.key}
                agent={agent}
                isChosen={agent.key === query.agent}
                onClick={() => change({ agent: agent.key })}
              />
            ))}
          </fieldset>
          <div>
            <div class="toolbar">
              <Choices
                label={t.show}
                options={FILTERS}
                value={query.filter}
                nameOf={(name) => t.filters[name]}
                onChange={(filter) => change({ filter })}
              />
              <Search label={t.search} value={query.search} onInput={(search) => change({ search })} />
            </div>
            {data && total === 0 && <Empty icon="search" {...t.empty.search} />}
            {total > 0 && <Days rows={rows} showsProject={!query.agent} />}
            {total > 0 && (
              <div class="pager">
                <span>{t.range(skipped + 1, skipped + rows.length, total)}</span>
                <button
                  type="button"
                  class="button"
                  disabled={cursors.length === 0}
                  onClick={() => turn(cursors.slice(0, -1))}
                >
                  {t.newer}
                </button>
                <button
                  type="button"
                  class="button"
                  disabled={skipped + rows.length >= total}
                  onClick={() => turn([...cursors, rows.at(-1)?.seq ?? 0])}
                >
                  {t.older}
                </button>
              </div>
            )}
          </div>
        </div>
      )}
    </>
  );
}
