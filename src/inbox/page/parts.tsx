// The small pieces that every view uses.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../system/text.ts";
import { useMinute, usePage } from "./context.ts";

const ICONS = {
  inbox: "M3 13h5l2 3h4l2-3h5M3 13l3-8h12l3 8v6H3z",
  activity: "M3 12h4l3-8 4 16 3-8h4",
  memory: "M6 3h12v18l-6-4-6 4z",
  chart: "M5 20v-8M12 20V4M19 20V9",
  rules: "M12 3l8 3v6c0 4.5-3.2 7.8-8 9-4.8-1.2-8-4.5-8-9V6z",
  ban: "M12 3a9 9 0 100 18 9 9 0 000-18zM5.6 5.6l12.8 12.8",
  pause: "M9 5v14M15 5v14",
  check: "M5 13l4 4L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  loss: "M12 4L2.5 20h19zM12 10v4M12 17v.1",
  change: "M4 20l1-4L16 5l3 3L8 19z",
  unknown: "M12 3a9 9 0 100 18 9 9 0 000-18zM9.5 9.5a2.5 2.5 0 113.5 2.3c-.7.4-1 .9-1 1.7M12 17v.1",
  look: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  bell: "M6 16V10a6 6 0 0112 0v6l2 2H4zM10 21h4",
  sun: "M12 8a4 4 0 100 8 4 4 0 000-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5",
  moon: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  keys: "M3 6h18v12H3zM7 10v.1M12 10v.1M17 10v.1M8 14h8",
  branch: "M7 3v12M7 15a3 3 0 100 6 3 3 0 000-6zM17 4a3 3 0 100 6 3 3 0 000-6zM17 10c0 3-4 4-10 4",
  prompt: "M4 5h16v11H10l-5 4v-4H4z",
  call: "M5 7l5 5-5 5M13 17h6",
  stop: "M6 21V4M6 4h12l-3 4 3 4H6",
  dot: "M12 9a3 3 0 100 6 3 3 0 000-6z",
  lock: "M5 11h14v10H5zM8 11V8a4 4 0 018 0v3",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
} as const;

export type IconName = keyof typeof ICONS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
);

/** Text from outside. What could hide or reorder it is spelled out, and marked. */
export const Text = ({ children }: { children: string }) => (
  <>
    {visible(children)
      .split(/(\\u(?:00[0189][\da-f]|007f|061c|20[026][\da-f]|feff))/)
      .map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
  </>
);

/** A sentence in which backticks mark code. */
export const Prose = ({ children }: { children: string }) => (
  <>
    {children.split("`").map((part, index) =>
      index % 2 ? (
        <code key={index}>
          <Text>{part}</Text>
        </code>
      ) : (
        <Text key={index}>{part}</Text>
      ),
    )}
  </>
);

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export const dateAndTime = (at: string, languageCode: string): string =>
  new Date(at).toLocaleString(languageCode, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

/** A time as its distance from now, which it keeps up with. */
export function Ago({ at, phrase = (text) => text }: { at: string; phrase?: (text: string) => string }) {
  const { language, t } = usePage();
  useMinute();
  const ms = Date.parse(at) - Date.now();
  const [unit, size] = UNITS.find(([, each]) => Math.abs(ms) >= each) ?? [];
  const text = unit ? new Intl.RelativeTimeFormat(language.code).format(Math.round(ms / size), unit) : t.now;
  return (
    <time dateTime={at} title={new Date(at).toLocaleString(language.code)}>
      {phrase(text)}
    </time>
  );
}

export const Heading = ({ title, note, children }: { title: string; note: string; children?: ComponentChildren }) => (
  <header class="heading">
    <div>
      <h1>{title}</h1>
      <p>{note}</p>
    </div>
    {children}
  </header>
);

export const Empty = ({ icon, title, note }: { icon: IconName; title: string; note: string }) => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    <p>
      <Prose>{note}</Prose>
    </p>
  </div>
);

export const Problem = ({ children }: { children?: string }) =>
  children ? (
    <p class="problem" role="alert">
      <Text>{children}</Text>
    </p>
  ) : null;

interface ChoicesProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  nameOf(option: T): string;
  onChange(option: NoInfer<T>): void;
}

export function Choices<T extends string | number>({ label, options, value, nameOf, onChange }: ChoicesProps<T>) {
  return (
    <fieldset class="choices" aria-label={label}>
      {options.map((option) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {nameOf(option)}
        </button>
      ))}
    </fieldset>
  );
}

export const Search = ({ label, value, onInput }: { label: string; value: string; onInput(text: string): void }) => (
  <label class="search">
    <Icon name="search" />
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  </label>
);

interface DialogProps {
  title: string;
  children: ComponentChildren;
  action?: ComponentChildren;
  onClose(): void;
}

export function Dialog({ title, children, action, onClose }: DialogProps) {
  const { t } = usePage();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onClose={onClose}>
      <h2 id="dialog-title">{title}</h2>
      {children}
      <footer>
        <button type="button" class="button" onClick={() => element.current?.close()}>
          {action ? t.cancel : t.close}
        </button>
        {action}
      </footer>
    </dialog>
  );
}
