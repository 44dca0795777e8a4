import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { findLanguageCode } from "../../system/language.ts";
import type { RuleBook } from "../api.ts";
import { AllowanceView } from "./allow.tsx";
import { call, problemIn, useData } from "./client.ts";
import { usePage } from "./context.ts";
import { Dialog, Empty, Heading, Problem, Prose, Text } from "./parts.tsx";

function RuleView({ rule: { verdict, what, reason, file } }: { rule: RuleBook["rules"][number] }) {
  const { language, t } = usePage();
  return (
    <div>
      <p>
        <span class={`pill ${verdict}`}>{t.rules.verdicts[verdict]}</span>{" "}
        <Prose>{what[findLanguageCode(language.code) ?? "en"]}</Prose>
      </p>
      {reason && (
        <blockquote>
          <Text>{reason}</Text>
        </blockquote>
      )}
      <small>
        <Text>{file ?? t.rules.fixed}</Text>
      </small>
    </div>
  );
}

interface ItemProps {
  kind: "rule" | "allowance";
  children: ComponentChildren;
  /** Absent if it cannot be removed. */
  onRemove?(): void;
}

function Item({ kind, children, onRemove }: ItemProps) {
  const { t } = usePage();
  const [isAsking, setAsking] = useState(false);
  const remove = (): void => {
    setAsking(false);
    onRemove?.();
  };
  const action = (
    <button type="button" class="button danger" onClick={remove}>
      {t.rules.remove}
    </button>
  );
  return (
    <li class="item">
      {kind === "allowance" && <span class="pill pass">{t.rules.verdicts.pass}</span>}
      {children}
      {onRemove && (
        <button type="button" class="button small" onClick={() => setAsking(true)}>
          {t.rules.remove}
        </button>
      )}
      {isAsking && (
        <Dialog title={t.rules.questions[kind]} action={action} onClose={() => setAsking(false)}>
          {children}
          <p class="hint">{t.rules.warnings[kind]}</p>
        </Dialog>
      )}
    </li>
  );
}

export function Rules() {
  const { t, tell } = usePage();
  const [changes, setChanges] = useState(0);
  const { data: books, error } = useData<RuleBook[]>("rules", changes);

  const removing = (project: string, id: string) => async (): Promise<void> => {
    await call<{ removed: boolean }>("DELETE", `rules/${encodeURIComponent(id)}`, { project }).then(
      ({ removed }) => tell(removed ? t.rules.removed : t.gone, !removed),
      (cause: unknown) => tell(problemIn(cause, t), true),
    );
    setChanges((count) => count + 1);
  };

  return (
    <>
      <Heading title={t.views.rules} note={t.notes.rules} />
      <Problem>{error}</Problem>
      {books?.length === 0 && <Empty icon="rules" {...t.empty.rules} />}
      {books?.map(({ project, isGeneral, rules, allowances, problem }) => (
        <section key={isGeneral ? "" : project} class="panel">
          <h2 class="day">
            <Text>{isGeneral ? t.memory.everywhere : project}</Text>
          </h2>
          <Problem>{problem}</Problem>
          <ul>
            {allowances.map((allowance) => (
              <Item key={allowance.id} kind="allowance" onRemove={removing(project, allowance.id)}>
                <AllowanceView allowance={allowance} />
              </Item>
            ))}
            {rules.map((rule) => (
              <Item key={rule.id} kind="rule" onRemove={rule.file ? removing(project, rule.id) : undefined}>
                <RuleView rule={rule} />
              </Item>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
