import { useState } from "preact/hooks";
import type { UndoPlan, Verb } from "../api.ts";
import { call, problemIn, useData } from "./client.ts";
import { usePage } from "./context.ts";
import { FileList } from "./files.tsx";
import { Dialog, Icon, Problem, Prose, Text } from "./parts.tsx";

interface Props {
  verb: Verb;
  snapshot: string;
  /** The call or the prompt. */
  subject: string;
}

function UndoDialog({ verb, snapshot, subject, onClose }: Props & { onClose(): void }) {
  const { t, tell } = usePage();
  const [attempts, setAttempts] = useState(0);
  const [failure, setFailure] = useState<string>();
  const route = `restore/${verb}/${snapshot}`;
  const { data: plan, error } = useData<UndoPlan>(route, attempts, t.undo.gone);

  async function restore({ stamp }: UndoPlan): Promise<void> {
    try {
      const { restored } = await call<{ restored: boolean }>("POST", route, { stamp });
      if (restored) {
        tell(t.undo.done);
        return onClose();
      }
      setFailure(t.undo.changed);
      setAttempts(attempts + 1);
    } catch (cause) {
      setFailure(problemIn(cause, t, t.undo.gone));
    }
  }

  const files = (plan?.steps ?? []).map(({ action, path }) => ({ path, label: t.undo.actions[action], tone: action }));
  const [hasLeft, hasWork] = [true, false].map((isLeft) => files.some(({ tone }) => (tone === "leave") === isLeft));
  const notes = [hasLeft && t.undo.left, hasWork && t.undo.note, files.length === 0 && t.undo.nothing];
  const action = plan && hasWork && (
    <button type="button" class="button primary" onClick={() => restore(plan)}>
      {t.undo.confirm}
    </button>
  );
  return (
    <Dialog title={t.undo.titles[verb]} action={action} onClose={onClose}>
      <blockquote>
        <Text>{subject}</Text>
      </blockquote>
      <Problem>{error ?? failure}</Problem>
      <FileList files={files} />
      {plan && (
        <p class="hint">
          <Prose>{notes.filter(Boolean).join(" ")}</Prose>
        </p>
      )}
    </Dialog>
  );
}

/** It changes nothing until the person has agreed to the list of files. */
export function UndoButton(props: Props) {
  const { t } = usePage();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button small" onClick={() => setOpen(true)}>
        <Icon name="undo" />
        {t.undo.buttons[props.verb]}
      </button>
      {isOpen && <UndoDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
