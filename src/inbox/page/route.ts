// The address is `#view?query`, so that a reload, a new tab and a later run all show the same.
import { useEffect, useState } from "preact/hooks";

export const VIEWS = ["inbox", "activity", "memory", "chart", "rules"] as const;

export type View = (typeof VIEWS)[number];

export type Query = Readonly<Record<string, string | undefined>>;

export const parametersOf = (query: Query): URLSearchParams =>
  new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));

export const linkTo = (view: View, query: Query): string => `#${view}?${parametersOf(query)}`;

export interface Route {
  readonly view: View;
  readonly query: Query;
  /** Changes the query, and leaves no step for the browser's Back button. */
  setQuery(query: Query): void;
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    // Pasting the printed address over this one changes only the fragment, which loads nothing by itself.
    const update = (): void => (location.hash.startsWith("#token=") ? location.reload() : setHash(location.hash));
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  const [name, parameters] = hash.slice(1).split("?");
  const view = VIEWS.find((each) => each === name) ?? "inbox";
  return {
    view,
    query: Object.fromEntries(new URLSearchParams(parameters)),
    setQuery(query) {
      history.replaceState(null, "", linkTo(view, query));
      setHash(location.hash);
    },
  };
}
