import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { en, type Language } from "../../assess/explain/languages/en.ts";

interface Shared {
  readonly language: Language;
  /** Says briefly what came of an action. */
  tell(text: string, isFailure?: boolean): void;
}

export const PageContext = createContext<Shared>({ language: en, tell() {} });

export const usePage = (): Shared & { t: Language["page"] } => {
  const shared = useContext(PageContext);
  return { ...shared, t: shared.language.page };
};

/** A choice that outlasts the run. It is a cookie because the port, and so the origin, is a new one each time. */
export function usePreference(name: string): [string | undefined, (value: string) => void] {
  const [value, setValue] = useState(new RegExp(`(?:^|; )pawl-${name}=([\\w-]+)`).exec(document.cookie)?.[1]);
  const choose = (chosen: string): void => {
    // biome-ignore lint/suspicious/noDocumentCookie: not every browser has the Cookie Store API
    document.cookie = `pawl-${name}=${chosen}; path=/; max-age=31536000; samesite=strict`;
    setValue(chosen);
  };
  return [value, choose];
}

/** Stands for Ctrl+Enter and ⌘+Enter, which no typing produces. */
export const CHORD = "chord";
export const CHORD_LABEL = /^Mac|^iP/.test(navigator.platform) ? "⌘+Enter" : "Ctrl+Enter";

export function keyNameOf({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): string | undefined {
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return key === "Enter" ? CHORD : undefined;
  return key;
}

/**
 * Shortcuts. They rest while the person types or a dialog is open, and a held key counts once.
 * `onLetter` hears of a letter that is no shortcut, before that is typed.
 */
export function useKeys(actions: Readonly<Record<string, (() => void) | undefined>>, onLetter?: () => void): void {
  const latest = useRef({ actions, onLetter });
  latest.current = { actions, onLetter };
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof Element && event.target.closest("input, select, textarea");
      const name = keyNameOf(event);
      if (!name || event.repeat || isTyping || document.querySelector("dialog[open]")) return;
      const action = latest.current.actions[name];
      if (action) {
        event.preventDefault();
        action();
      } else if (/^(?:\p{L}|Dead|Process)$/u.test(name)) latest.current.onLetter?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

/** Keeps keys from pressing a button. Tab, Space and Enter are typing too, as when the person takes this window for their terminal. */
export function useNoTyping(advice: string): Record<"onKeyDown" | "onKeyUp", (event: KeyboardEvent) => void> {
  const { tell } = usePage();
  const refuse = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (event.type === "keydown" && !event.ctrlKey && !event.metaKey) tell(advice, true);
  };
  return { onKeyDown: refuse, onKeyUp: refuse };
}

/** The minutes since 1970. The component is drawn again as they pass. */
export function useMinute(): number {
  const now = (): number => Math.floor(Date.now() / 60_000);
  const [minute, setMinute] = useState(now);
  useEffect(() => {
    const timer = setInterval(() => setMinute(now()), 20_000);
    return () => clearInterval(timer);
  }, []);
  return minute;
}
