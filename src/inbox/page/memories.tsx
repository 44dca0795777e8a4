import { useState } from "preact/hooks";
import type { Remembered } from "../api.ts";
import { call, problemIn, useData } from "./client.ts";
import { usePage } from "./context.ts";
import { Ago, Dialog, Empty, Heading, Problem, Search, Text } from "./parts.tsx";

const BATCH = 200;

function Item({ memory: { text, quote, speaker, kind, at }, onForget }: { memory: Remembered; onForget(): void }) {
  const { language, t } = usePage();
  return (
    <li class="item">
      <div>
        <p>
          <Text>{text}</Text>
        </p>
        {quote && (
          <blockquote>
            <Text>{t.memory.speakers[speaker] + language.labels.colon + language.quote(quote)}</Text>
          </blockquote>
        )}
        <small>
          <span class="pill">{t.memory.kinds[kind]}</span> <Ago at={at} />
        </small>
      </div>
      <button type="button" class="button small" onClick={onForget}>
        {t.memory.forget}
      </button>
    </li>
  );
}

export function Memories() {
  const { t, tell } = usePage();
  const [changes, setChanges] = useState(0);
  const { data, error } = useData<Remembered[]>("memories", changes);
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(BATCH);
  const [toForget, setToForget] = useState<Remembered>();

  async function forget({ scope, id }: Remembered): Promise<void> {
    setToForget(undefined);
    await call("DELETE", `memories/${encodeURIComponent(scope)}/${encodeURIComponent(id)}`).then(
      () => tell(t.memory.forgotten),
      (cause: unknown) => tell(problemIn(cause, t), true),
    );
    setChanges((count) => count + 1);
  }

  const needle = search.trim().toLowerCase();
  const found = (data ?? []).filter(({ text, quote = "", project = "" }) =>
    `${text} ${quote} ${project}`.toLowerCase().includes(needle),
  );
  const shown = found.slice(0, limit);
  const scopes = new Map(shown.map(({ scope, project }) => [scope, project]));
  return (
    <>
      <Heading title={t.views.memory} note={t.notes.memory}>
        {Boolean(data?.length) && <Search label={t.search} value={search} onInput={setSearch} />}
      </Heading>
      <Problem>{error}</Problem>
      {data && found.length === 0 && <Empty icon="memory" {...t.empty[data.length > 0 ? "search" : "memory"]} />}
      {[...scopes].map(([scope, project]) => (
        <section key={scope} class="panel">
          <h2 class="day">
            <Text>{project ?? t.memory.everywhere}</Text>
          </h2>
          <ul>
            {shown.map(
              (memory) =>
                memory.scope === scope && <Item key={memory.id} memory={memory} onForget={() => setToForget(memory)} />,
            )}
          </ul>
        </section>
      ))}
      {found.length > limit && (
        <div class="pager">
          <span>{t.range(1, limit, found.length)}</span>
          <button type="button" class="button" onClick={() => setLimit(limit + BATCH)}>
            {t.older}
          </button>
        </div>
      )}
      {toForget && (
        <Dialog
          title={t.memory.question}
          onClose={() => setToForget(undefined)}
          action={
            <button type="button" class="button danger" onClick={() => forget(toForget)}>
              {t.memory.forget}
            </button>
          }
        >
          <blockquote>
            <Text>{toForget.text}</Text>
          </blockquote>
          <p class="hint">{t.memory.warning}</p>
        </Dialog>
      )}
    </>
  );
}
