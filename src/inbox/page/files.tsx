import { useState } from "preact/hooks";
import { sayTouch } from "../../assess/explain/render.ts";
import type { Card, Listing } from "../../records/requests/request.ts";
import { useData } from "./client.ts";
import { usePage } from "./context.ts";
import { Dialog, Problem, Search, Text } from "./parts.tsx";

export interface Listed {
  readonly path: string;
  /** What happens to it, in words. */
  readonly label: string;
  /** The class that colours the label. */
  readonly tone: string;
}

/** A list this short can be taken in at a glance. */
const FEW = 10;

/** Every file, however many there are. */
export function FileList({ files }: { files: readonly Listed[] }) {
  const { t } = usePage();
  const [search, setSearch] = useState("");
  const needle = search.trim().toLowerCase();
  const counts = new Map<string, number>();
  for (const { label } of files) counts.set(label, (counts.get(label) ?? 0) + 1);
  return (
    <>
      {files.length > FEW && (
        <div class="toolbar">
          <p class="hint">{[...counts].map(([label, count]) => t.files.tally(label, count)).join(" · ")}</p>
          <Search label={t.files.find} value={search} onInput={setSearch} />
        </div>
      )}
      <ul class="steps">
        {files
          .filter(({ path }) => path.toLowerCase().includes(needle))
          .map(({ path, label, tone }, index) => (
            <li key={index}>
              <span class={`pill ${tone}`}>{label}</span>
              <span>
                <Text>{path}</Text>
              </span>
            </li>
          ))}
      </ul>
    </>
  );
}

/** All that a card only counts. */
export function ListingDialog({ card, onClose }: { card: Card; onClose(): void }) {
  const { language, t } = usePage();
  const { data: listing, error } = useData<Listing>(`requests/${card.id}/listing`);
  const { files = [], touches = [] } = listing ?? {};
  const paths = new Set(files.map(({ path }) => path));
  const others = touches.filter((touch) => !("path" in touch && paths.has(touch.path ?? "")));
  return (
    <Dialog title={t.files.title} onClose={onClose}>
      <Problem>{error}</Problem>
      {listing?.isComplete === false && <Problem>{t.files.incomplete}</Problem>}
      <FileList files={files.map(({ path, fate }) => ({ path, label: t.files.fates[fate], tone: fate }))} />
      <ul class="steps">
        {others.map((touch, index) => (
          <li key={index}>
            <Text>{sayTouch(touch, touches, language)}</Text>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
