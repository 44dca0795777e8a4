import { useState } from "preact/hooks";
import { isSuccess, type Result } from "../../assess/explain/languages/index.ts";
import type { Allowance } from "../../records/decisions.ts";
import type { Card } from "../../records/requests/request.ts";
import type { Reach } from "../api.ts";
import { call, problemIn, useData } from "./client.ts";
import { CHORD, CHORD_LABEL, keyNameOf, useNoTyping, usePage } from "./context.ts";
import { Dialog, Problem, Text } from "./parts.tsx";

export function AllowanceView({ allowance: { rule, label, zh, paths = [] } }: { allowance: Allowance }) {
  const { language, t } = usePage();
  return (
    <div class="allowance">
      <p>
        <Text>{(language.code === "zh" && zh) || t.allow.label(label)}</Text>
      </p>
      <ul>
        {paths.map((path) => (
          <li key={path}>
            <code>
              <Text>{path || "."}</Text>
            </code>
          </li>
        ))}
      </ul>
      {paths.length > 0 && <p class="hint">{t.allow.below}</p>}
      <span class="rule">{rule}</span>
    </div>
  );
}

export function AllowDialog({ card, onClose }: { card: Card; onClose(): void }) {
  const { language, t, tell } = usePage();
  const route = `requests/${card.id}/allow`;
  const { data: reach, error } = useData<Reach>(route, undefined, language.results.gone);
  const [isSending, setSending] = useState(false);
  const noTyping = useNoTyping(t.approveWith(CHORD_LABEL));

  async function allow({ allowances }: Reach): Promise<void> {
    setSending(true);
    try {
      const { result } = await call<{ result?: Result }>("POST", route, { ids: allowances.map(({ id }) => id) });
      tell(`${t.allow.done} ${result ? language.results[result] : t.allow.retry}`, result && !isSuccess(result));
    } catch (cause) {
      tell(problemIn(cause, t, language.results.gone), true);
    }
    onClose();
  }

  const action = reach && !reach.obstacle && (
    <button
      type="button"
      class="button primary"
      disabled={isSending}
      aria-keyshortcuts="Control+Enter Meta+Enter"
      onKeyUp={noTyping.onKeyUp}
      onKeyDown={(event) => (keyNameOf(event) === CHORD && !event.repeat ? allow(reach) : noTyping.onKeyDown(event))}
      onClick={() => allow(reach)}
    >
      {t.allow.confirm}
    </button>
  );
  return (
    <Dialog title={t.allow.title} action={action} onClose={onClose}>
      <Problem>{error ?? (reach?.obstacle && t.allow.obstacles[reach.obstacle])}</Problem>
      {action && (
        <>
          <p>
            <Text>{t.allow.lead(reach.project)}</Text>
          </p>
          {reach.allowances.map((allowance) => (
            <AllowanceView key={allowance.id} allowance={allowance} />
          ))}
          <p>{card.kind === "held" ? t.allow.goesAhead : t.allow.passesNext}</p>
          <blockquote>
            <Text>{card.explanation?.call ?? ""}</Text>
          </blockquote>
          <p class="hint">{t.allow.note}</p>
        </>
      )}
    </Dialog>
  );
}
