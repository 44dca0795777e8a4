import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { languageFor } from "../../assess/explain/languages/index.ts";
import type { Live } from "../api.ts";
import { Activity } from "./activity.tsx";
import { signIn, useLive } from "./client.ts";
import { PageContext, usePreference } from "./context.ts";
import { Memories } from "./memories.tsx";
import { useNotifications } from "./notifications.ts";
import { Empty, Icon, Problem } from "./parts.tsx";
import { Requests } from "./requests.tsx";
import { Sidebar, VIEWS, type View } from "./sidebar.tsx";
import { Verdicts } from "./verdicts.tsx";

const TOAST_MS = 5000;

/** The address is `#view?search`. */
function useRoute(): { view: View; search: string } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    // Pasting the printed address over this one changes only the fragment, which loads nothing by itself.
    const update = (): void => (location.hash.startsWith("#token=") ? location.reload() : setHash(location.hash));
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  const [name, query] = hash.slice(1).split("?");
  const [search = ""] = new URLSearchParams(query).keys();
  return { view: VIEWS.find((each) => each === name) ?? "inbox", search };
}

function Content({ view, search, live }: { view: View; search: string; live: Live }) {
  if (view === "activity") return <Activity key={search} live={live} search={search} />;
  if (view === "chart") return <Verdicts revision={live.revision} />;
  return view === "memory" ? <Memories /> : <Requests cards={live.cards} />;
}

function App() {
  const { live, connection } = useLive();
  const route = useRoute();
  const [chosen, chooseLanguage] = usePreference("language");
  const language = languageFor(chosen ?? live?.language ?? navigator.language);
  const t = language.page;
  const [toast, setToast] = useState<{ text: string; isFailure?: boolean }>();
  // Cards from a server that has gone would look live, and take a click that nobody hears.
  const current = connection === "open" ? live : undefined;
  const count = current?.cards.length ?? 0;

  useNotifications(current?.cards, language);
  useEffect(() => {
    document.documentElement.lang = language.code;
    document.title = `${count > 0 ? `(${count}) ` : ""}${t.views[route.view]} · Pawl`;
  });
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <PageContext.Provider value={{ language, tell: (text, isFailure) => setToast({ text, isFailure }) }}>
      <Sidebar view={route.view} count={count} onLanguage={chooseLanguage} />
      <main>
        <Problem>{current?.problem && t.failed(current.problem)}</Problem>
        {current && <Content {...route} live={current} />}
        {connection === "lost" && <Empty icon="loss" {...t.empty.lost} />}
        {connection === "refused" && <Empty icon="lock" {...t.empty.refused} />}
      </main>
      <div class="toasts" role="status">
        {toast && (
          <p>
            <Icon name={toast.isFailure ? "loss" : "check"} />
            {toast.text}
          </p>
        )}
      </div>
      <p class="unseen" aria-live="polite">
        {count > 0 && t.inInbox(count)}
      </p>
    </PageContext.Provider>
  );
}

void signIn().then(() => render(<App />, document.body));
