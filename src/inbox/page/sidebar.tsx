import { useEffect, useState } from "preact/hooks";
import { LANGUAGES } from "../../assess/explain/languages/index.ts";
import { CHORD_LABEL, useKeys, usePage, usePreference } from "./context.ts";
import { Dialog, Icon } from "./parts.tsx";
import { VIEWS, type View } from "./route.ts";

const SHORTCUTS = {
  move: "J K",
  approve: CHORD_LABEL,
  deny: "D",
  dismiss: "X",
  views: "1 2 3 4 5",
  help: "?",
} as const;

const DARK = matchMedia("(prefers-color-scheme: dark)");

function ThemeButton() {
  const { t } = usePage();
  const [theme, setTheme] = usePreference("theme");
  useEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme;
  }, [theme]);
  const [prefersDark, setPrefersDark] = useState(DARK.matches);
  useEffect(() => {
    DARK.onchange = ({ matches }) => setPrefersDark(matches);
  }, []);
  const isDark = theme ? theme === "dark" : prefersDark;
  const other = isDark ? "light" : "dark";
  return (
    <button
      type="button"
      class="tool"
      title={t.themes[other]}
      aria-label={t.themes[other]}
      onClick={() => setTheme(other)}
    >
      <Icon name={isDark ? "sun" : "moon"} />
    </button>
  );
}

function NotifyButton() {
  const { t } = usePage();
  const [permission, setPermission] = useState("Notification" in window ? Notification.permission : "denied");
  return permission !== "default" ? null : (
    <button
      type="button"
      class="tool"
      title={t.notify}
      aria-label={t.notify}
      onClick={() => Notification.requestPermission().then(setPermission)}
    >
      <Icon name="bell" />
    </button>
  );
}

function Shortcuts({ onClose }: { onClose(): void }) {
  const { t } = usePage();
  return (
    <Dialog title={t.shortcuts.title} onClose={onClose}>
      <dl class="shortcuts">
        {Object.entries(SHORTCUTS).map(([name, keys]) => (
          <div key={name}>
            <dt>{t.shortcuts[name as keyof typeof SHORTCUTS]}</dt>
            <dd>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

export function Sidebar({ view, count, onLanguage }: { view: View; count: number; onLanguage(code: string): void }) {
  const { language, t } = usePage();
  const [isHelping, setHelping] = useState(false);
  const jumps = VIEWS.map((name, index) => [index + 1, () => location.assign(`#${name}`)]);
  useKeys({ ...Object.fromEntries(jumps), "?": () => setHelping(true) });
  return (
    <header class="sidebar">
      <p class="brand">
        <img src="/inbox.svg" alt="" /> Pawl
      </p>
      <nav>
        {VIEWS.map((name) => (
          <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
            <Icon name={name} />
            {t.views[name]}
            {name === "inbox" && count > 0 && <span class="count">{count}</span>}
          </a>
        ))}
      </nav>
      <div class="tools">
        <select
          aria-label={t.language}
          value={language.code}
          onChange={(event) => onLanguage(event.currentTarget.value)}
        >
          {LANGUAGES.map(({ code, names }) => (
            <option key={code} value={code} lang={code}>
              {names[0]}
            </option>
          ))}
        </select>
        <NotifyButton />
        <ThemeButton />
        <button
          type="button"
          class="tool keys"
          title={t.shortcuts.title}
          aria-label={t.shortcuts.title}
          onClick={() => setHelping(true)}
        >
          <Icon name="keys" />
        </button>
      </div>
      {isHelping && <Shortcuts onClose={() => setHelping(false)} />}
    </header>
  );
}
