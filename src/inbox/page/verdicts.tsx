import { useMemo } from "preact/hooks";
import type { Chart } from "../api.ts";
import { useData } from "./client.ts";
import { useMinute, usePage } from "./context.ts";
import { Choices, Empty, Heading, Problem, Prose } from "./parts.tsx";
import { linkTo, type Route } from "./route.ts";

const PERIODS = [1, 7, 30] as const;
const HOUR_MS = 3_600_000;
/** The rules past this many share one colour. */
const COLOURS = 6;
const MAX_LABELS = 8;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The least round number at or above `value` whose half is whole too. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= value) ?? value;
}

/** The period of `pawl log --since`, cut at each hour or day of the person's clock. The first bar is the rest of one. */
function startsOf(days: number): string[] {
  const now = Date.now();
  const starts: string[] = [];
  for (const at = new Date(now - days * 24 * HOUR_MS); at.getTime() <= now; ) {
    starts.push(at.toISOString());
    const intoHour = (at.getMinutes() * 60 + at.getSeconds()) * 1000 + at.getMilliseconds();
    if (days === 1) at.setTime(at.getTime() - intoHour + HOUR_MS);
    else at.setHours(24, 0, 0, 0);
  }
  return starts;
}

function Bars({ chart: { starts, rules } }: { chart: Chart }) {
  const { language, t } = usePage();
  const isHourly = Date.parse(starts[2] ?? "") - Date.parse(starts[1] ?? "") < 12 * HOUR_MS;
  const style = isHourly
    ? ({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const)
    : ({ month: "numeric", day: "numeric" } as const);
  const format = new Intl.DateTimeFormat(language.code, style);
  const labelOf = (start: string): string => format.format(new Date(start));
  const others = starts.map((_, bar) => sum(rules.slice(COLOURS).map(({ counts }) => counts[bar] ?? 0)));
  const series = [...rules.slice(0, COLOURS), { rule: t.chart.others, counts: others }];
  const totals = starts.map((_, bar) => sum(series.map(({ counts }) => counts[bar] ?? 0)));
  const top = roundUp(Math.max(...totals));
  const labelEvery = Math.ceil(starts.length / MAX_LABELS);
  return (
    <div class="plot">
      <div class="scale">
        {[top, top / 2, 0].map((tick) => (
          <span key={tick}>{tick.toLocaleString(language.code)}</span>
        ))}
      </div>
      <div class="bars">
        {starts.map((start, bar) => (
          <a
            key={bar}
            class="bar"
            href={linkTo("activity", { filter: "stopped", since: start, until: starts[bar + 1] })}
            aria-label={`${labelOf(start)}: ${totals[bar]}`}
          >
            {series.map(({ rule, counts }, index) => {
              const count = counts[bar] ?? 0;
              const title = `${labelOf(start)} · ${rule || t.chart.noRule}: ${count}`;
              return (
                count > 0 && (
                  <i key={rule} class={`series-${index}`} title={title} style={{ height: `${(count / top) * 100}%` }} />
                )
              );
            })}
            {starts.length <= MAX_LABELS + 1 && Boolean(totals[bar]) && (
              <b>{totals[bar]?.toLocaleString(language.code)}</b>
            )}
            {(starts.length - 1 - bar) % labelEvery === 0 && <span>{labelOf(start)}</span>}
          </a>
        ))}
      </div>
    </div>
  );
}

function RuleTable({
  chart: {
    rules,
    starts: [since],
  },
}: {
  chart: Chart;
}) {
  const { language, t } = usePage();
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">{t.chart.rule}</th>
          <th scope="col">{t.chart.totals.ask}</th>
          <th scope="col">{t.chart.totals.deny}</th>
        </tr>
      </thead>
      <tbody>
        {rules.map(({ rule, ask, deny }, index) => (
          <tr key={rule}>
            <th scope="row">
              <i class={`swatch series-${Math.min(index, COLOURS)}`} />
              <a href={linkTo("activity", { filter: "stopped", rule, since })}>{rule || t.chart.noRule}</a>
            </th>
            {Object.entries({ ask, deny }).map(([verdict, count]) => (
              <td key={verdict}>
                <a href={linkTo("activity", { verdict, rule, since })}>{count.toLocaleString(language.code)}</a>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Verdicts({ revision, route }: { revision: number; route: Route }) {
  const { language, t } = usePage();
  const days = PERIODS.find((period) => String(period) === route.query.days) ?? 7;
  const setDays = (period: number): void => route.setQuery({ days: String(period) });
  const minute = useMinute();
  const starts = useMemo(() => startsOf(days), [days, revision, minute]);
  const { data: chart, error } = useData<Chart>(`chart?${starts.map((start) => `start=${start}`).join("&")}`, revision);
  const all = sum(Object.values(chart?.totals ?? {}));
  const percent = new Intl.NumberFormat(language.code, { style: "percent", maximumFractionDigits: 1 });
  return (
    <>
      <Heading title={t.views.chart} note={t.notes.chart}>
        <Choices label={t.chart.period} options={PERIODS} value={days} nameOf={t.chart.days} onChange={setDays} />
      </Heading>
      <Problem>{error}</Problem>
      {chart && all > 0 && (
        <dl class="tiles">
          {(["pass", "ask", "deny"] as const).map((verdict) => (
            <div key={verdict} class="panel">
              <dt class={`state ${verdict}`}>{t.chart.totals[verdict]}</dt>
              <dd>
                <a href={linkTo("activity", { verdict, since: chart.starts[0] })}>
                  {chart.totals[verdict].toLocaleString(language.code)}
                </a>{" "}
                <small>{percent.format(chart.totals[verdict] / all)}</small>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {chart?.rules.length === 0 && <Empty icon="chart" {...t.empty.chart} />}
      {chart && chart.rules.length > 0 && (
        <section class="panel">
          <h2 class="day">{t.chart.title}</h2>
          <Bars chart={chart} />
          <RuleTable chart={chart} />
        </section>
      )}
      {all > 0 && (
        <p class="hint">
          <Prose>{t.chart.source(days)}</Prose>
        </p>
      )}
    </>
  );
}
