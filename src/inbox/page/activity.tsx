import { hostName } from "../../assess/explain/render.ts";
import { type Agent, FILTERS, type Live, type Narrowing, type Timeline } from "../api.ts";
import { useData } from "./client.ts";
import { usePage } from "./context.ts";
import { Ago, Choices, dateAndTime, Empty, Heading, Problem, Search, Text } from "./parts.tsx";
import { parametersOf, type Query, type Route } from "./route.ts";
import { TurnView } from "./turn.tsx";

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

/** What a link in the chart has narrowed the view to. */
function Narrowed({ query, matches, onClear }: { query: Narrowing; matches: number; onClear(): void }) {
  const { language, t } = usePage();
  const { verdict, rule, since, until } = query;
  const timeOf = (at: string): string => dateAndTime(at, language.code);
  const parts = [
    Object.entries(t.chart.totals).find(([name]) => name === verdict)?.[1],
    rule === "" ? t.chart.noRule : rule,
    since && `${timeOf(since)} – ${until ? timeOf(until) : t.chart.now}`,
  ];
  return (
    <p class="narrowed">
      <span>
        <b>{t.matches(matches)}</b> · <Text>{parts.filter(Boolean).join(" · ")}</Text>
      </span>
      <button type="button" class="button small" onClick={onClear}>
        {t.showEverything}
      </button>
    </p>
  );
}

/** One page of turns at a time, so that the size of the journal costs the browser nothing. */
export function Activity({ live: { agents, revision }, route }: { live: Live; route: Route }) {
  const { t } = usePage();
  const { pages, ...query } = route.query;
  /** The turn that each page turned so far ended with. */
  const cursors = pages ? pages.split(",") : [];
  const change = (part: Query): void => route.setQuery({ ...query, ...part });
  const turnPage = (next: readonly string[]): void => {
    change({ pages: next.join() });
    scrollTo(0, 0);
  };
  const { data, error } = useData<Timeline>(`timeline?${parametersOf({ ...query, before: cursors.at(-1) })}`, revision);
  const { turns = [], total = 0, skipped = 0 } = data ?? {};
  const isBlank = agents.length === 0 && data?.total === 0 && !Object.values(query).some(Boolean);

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
                value={FILTERS.find((name) => name === query.filter) ?? "all"}
                nameOf={(name) => t.filters[name]}
                onChange={(filter) => change({ filter })}
              />
              <Search label={t.searchCalls} value={query.search ?? ""} onInput={(search) => change({ search })} />
            </div>
            {data && query.since && (
              <Narrowed query={query} matches={data.matches} onClear={() => route.setQuery({})} />
            )}
            {data && total === 0 && <Empty icon="search" {...t.empty.search} />}
            {turns.map((turn) => (
              <TurnView key={turn.seq} turn={turn} query={query} revision={revision} />
            ))}
            {total > 0 && (
              <div class="pager">
                <span>{t.turn.range(skipped + 1, skipped + turns.length, total)}</span>
                <button
                  type="button"
                  class="button"
                  disabled={cursors.length === 0}
                  onClick={() => turnPage(cursors.slice(0, -1))}
                >
                  {t.newer}
                </button>
                <button
                  type="button"
                  class="button"
                  disabled={skipped + turns.length >= total}
                  onClick={() => turnPage([...cursors, String(turns.at(-1)?.seq)])}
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
