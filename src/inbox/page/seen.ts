// How much of what each card would touch has been on the screen.
import { useEffect, useRef } from "preact/hooks";

/** Bars and toasts can cover this much of the window's top and bottom. */
const EDGE = 64;

const factsOf = (card: Element): DOMRect => (card.querySelector(".facts") ?? card).getBoundingClientRect();

/** Returns whether all of a card's facts have been on the screen, and they are there now. If not, it scrolls on to them. */
export type Reveal = (card: Element) => boolean;

export function useReveal(): Reveal {
  // The share of each card's facts that has been shown, from their top and with no gap.
  const seen = useRef(new WeakMap<Element, number>()).current;

  function look(): void {
    for (const card of document.hidden ? [] : document.querySelectorAll("article.card")) {
      const { top, height } = factsOf(card);
      const [from, to] = [(EDGE - 1 - top) / height, (innerHeight - EDGE + 1 - top) / height];
      const share = seen.get(card) ?? 0;
      if (from <= share && to > share) seen.set(card, to);
    }
  }

  useEffect(() => {
    const events = ["scroll", "resize", "visibilitychange"];
    for (const name of events) addEventListener(name, look, true);
    return () => {
      for (const name of events) removeEventListener(name, look, true);
    };
  }, []);
  useEffect(look);

  return (card) => {
    const { top, bottom, height } = factsOf(card);
    const room = innerHeight - 2 * EDGE;
    const showing = Math.min(bottom, innerHeight - EDGE) - Math.max(top, EDGE);
    const share = seen.get(card) ?? 0;
    if (share >= 1 && showing >= Math.min(height, room / 2) - 1) return true;
    const unseenFrom = share >= 1 || height <= room ? top : top + share * height;
    scrollBy(0, unseenFrom - EDGE - Math.max(Math.min(room - height, EDGE), 0));
    return false;
  };
}
