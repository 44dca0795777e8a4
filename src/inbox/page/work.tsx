// What a turn did to the files.
import { useState } from "preact/hooks";
import type { ChangedFile, FileDiff, Loss, Work } from "../api.ts";
import { useData } from "./client.ts";
import { usePage } from "./context.ts";
import { DiffLines } from "./explanation.tsx";
import { Icon, Problem, Text } from "./parts.tsx";
import { UndoButton } from "./undo.tsx";

/** `snapshot` names the turn, and `revision` changes when it has made another call. */
interface Source {
  snapshot: string;
  revision: unknown;
}

function Lines({ snapshot, revision, path }: Source & { path: string }) {
  const { t } = usePage();
  const { data, error } = useData<FileDiff>(`changes/${snapshot}/diff?${new URLSearchParams({ path })}`, revision);
  return (
    <>
      <Problem>{error}</Problem>
      {data?.map((part, index) =>
        typeof part === "string" ? <p key={index}>{t.turn.gaps[part]}</p> : <DiffLines key={index} lines={part} />,
      )}
    </>
  );
}

function Files({ files, ...source }: Source & { files: readonly ChangedFile[] }) {
  const { t } = usePage();
  const [opened, setOpened] = useState<readonly string[]>([]);
  return (
    <>
      {files.map(({ path, change, doubt }) => (
        <details key={path} class="diff" onToggle={() => setOpened((paths) => [...paths, path])}>
          <summary>
            <span class={`pill is-${change}`}>{t.turn.changes[change]}</span> <Text>{path}</Text>{" "}
            {doubt && <span class="warn">{t.turn.doubt}</span>}
          </summary>
          {opened.includes(path) && <Lines {...source} path={path} />}
        </details>
      ))}
    </>
  );
}

function AllFiles({ first, ...source }: Source & { first: readonly ChangedFile[] }) {
  const { data = first, error } = useData<readonly ChangedFile[]>(`changes/${source.snapshot}`, source.revision);
  return (
    <>
      <Files {...source} files={data} />
      <Problem>{error}</Problem>
    </>
  );
}

function LossView({ loss: { snapshot, call, files, fileCount, isUndone } }: { loss: Loss }) {
  const { t } = usePage();
  return (
    <div class={`lost ${isUndone ? "" : "problem"}`}>
      <Icon name={isUndone ? "undo" : "loss"} />
      <p>
        <Text>{t.turn[isUndone ? "undone" : "lost"](t.turn.files(files, fileCount))}</Text>
      </p>
      {!isUndone && <UndoButton verb="undo" snapshot={snapshot} subject={call} />}
    </div>
  );
}

export function WorkView({ work: { files, fileCount, losses }, ...source }: Source & { work: Work }) {
  const { t } = usePage();
  const [showsAll, setShowsAll] = useState(false);
  return (
    <div class="work">
      <h3>{t.turn.changed(fileCount)}</h3>
      {losses.map((loss) => (
        <LossView key={loss.snapshot} loss={loss} />
      ))}
      {showsAll ? <AllFiles {...source} first={files} /> : <Files {...source} files={files} />}
      {!showsAll && fileCount > files.length && (
        <button type="button" class="button small" onClick={() => setShowsAll(true)}>
          {t.files.showAll}
        </button>
      )}
    </div>
  );
}
