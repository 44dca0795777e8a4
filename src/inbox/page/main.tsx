import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { languageFor } from "../../assess/explain/languages/index.ts";
import type { Live } from "../api.ts";
import { Activity } from "./activity.tsx";
import { useLive } from "./client.ts";
import { PageContext, usePreference } from "./context.ts";
import { Memories } from "./memories.tsx";
import { useNotifications } from "./notifications.ts";
import { Empty, Icon, Problem } from "./parts.tsx";
import { Requests } from "./requests.tsx";
import { type Route, useRoute } from "./route.ts";
import { Rules } from "./rules.tsx";
import { signIn } from "./session.ts";
import { Sidebar } from "./sidebar.tsx";
import { Verdicts } from "./verdicts.tsx";

const TOAST_MS = 5000;

function Content({ route, live }: { route: Route; live: Live }) {
  if (route.view === "activity") return <Activity live={live} route={route} />;
  if (route.view === "chart") return <Verdicts revision={live.revision} route={route} />;
  if (route.view === "rules") return <Rules />;
  return route.view === "memory" ? <Memories /> : <Requests cards={live.cards} />;
}

function App() {
  const { live, connection } = useLive();
  const route = useRoute();
  const [chosen, chooseLanguage] = usePreference("language");
  const language = languageFor(chosen ?? live?.language ?? navigator.language);
  const t = language.page;
  const [toast, setToast] = useState<{ text: string; isFailure?: boolean }>();
  const count = live?.cards.length ?? 0;

  useNotifications(live?.cards, language);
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
        <Problem>{live?.problem && t.failed(live.problem)}</Problem>
        {live && <Content route={route} live={live} />}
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
