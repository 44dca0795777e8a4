import { sayConcerns, sayTouch } from "../../assess/explain/render.ts";
import { type Diff, type Explanation, type Undo, weightOf } from "../../protocol/explanation.ts";
import type { Card } from "../../records/requests/request.ts";
import { usePage } from "./context.ts";
import { Icon, Prose, Text } from "./parts.tsx";

const UNDO_TONES: Readonly<Record<Undo, string>> = {
  yes: "good",
  needless: "good",
  harmless: "good",
  git: "good",
  partly: "warn",
  checkpoint: "warn",
  unknown: "warn",
  no: "bad",
};

const LINE_CLASSES: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk" };

export const DiffLines = ({ lines }: { lines: readonly string[] }) => (
  <pre>
    {lines.map((line, index) => (
      <span key={index} class={LINE_CLASSES[line[0] ?? ""]}>
        <Text>{line}</Text>
      </span>
    ))}
  </pre>
);

function DiffView({ diff: { path, added, removed, lines, gap } }: { diff: Diff }) {
  const { language } = usePage();
  return (
    <details class="diff" open>
      <summary>
        <Text>{path}</Text> <span class="good">+{added}</span> <span class="bad">−{removed}</span>
      </summary>
      <DiffLines lines={lines} />
      {gap && <p class="warn">{language.diffGap[gap]}</p>}
    </details>
  );
}

/** What the call is, and what Pawl has worked out that it does. */
export function Facts({ explanation, onList }: { explanation: Explanation; onList?(): void }) {
  const { language, t } = usePage();
  const { tool, call, omitted, cwd, touches, more, concerns, diffs, undo } = explanation;
  const lineCount = call.split("\n").length;
  return (
    <>
      <figure class="call">
        <figcaption>
          <b>
            <Text>{tool}</Text>
          </b>
          <span>
            <Text>{cwd}</Text>
          </span>
          {lineCount > 1 && <span class="warn">{t.lines(lineCount)}</span>}
        </figcaption>
        <pre>
          <Text>{call}</Text>
        </pre>
        {omitted && <p class="warn">{language.omitted(omitted)}</p>}
      </figure>
      <ul class="touches">
        {touches.map((touch, index) => (
          <li key={index} class={weightOf(touch)}>
            <Icon name={weightOf(touch)} />
            <span>
              <Text>{sayTouch(touch, touches, language)}</Text>
            </span>
          </li>
        ))}
        {(more || touches.length === 0) && (
          <li>
            <Icon name="dot" />
            {more ? language.more(more) : language.labels.nothing}
          </li>
        )}
        {onList && (
          <li>
            <button type="button" class="button small" onClick={onList}>
              {t.files.showAll}
            </button>
          </li>
        )}
        <li class={`undo ${UNDO_TONES[undo]}`}>
          <Icon name="undo" />
          <span>
            <Prose>{language.labels.undo + language.labels.colon + language.undo[undo]}</Prose>
          </span>
        </li>
      </ul>
      {diffs.map((diff) => (
        <DiffView key={diff.path} diff={diff} />
      ))}
      {sayConcerns(concerns, language).map(({ rule, text }) => (
        <p key={rule + text} class="concern">
          <span class="rule">{rule}</span> <Prose>{text}</Prose>
        </p>
      ))}
    </>
  );
}

/** What people and models have said about it. None of this is checked. */
export function Words({ card: { task, explanation, remarks } }: { card: Card }) {
  const { labels, quote } = usePage().language;
  const entries = [
    [labels.task, task && quote(task)],
    [labels.claim, explanation?.claim && quote(explanation.claim)],
    ...remarks.map(({ by, text }) => [labels[by], text]),
  ].filter(([, text]) => text);
  return entries.length === 0 ? null : (
    <dl class="words">
      {entries.map(([label, text = ""]) => (
        <div key={label + text}>
          <dt>{label}</dt>
          <dd>
            <Text>{text}</Text>
          </dd>
        </div>
      ))}
    </dl>
  );
}
