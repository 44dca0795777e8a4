import { useEffect, useRef } from "preact/hooks";
import type { Language } from "../../assess/explain/languages/en.ts";
import { sayAsker, sayTouch } from "../../assess/explain/render.ts";
import type { Card } from "../../records/requests/request.ts";

const mayNotify = (): boolean => "Notification" in window && Notification.permission === "granted";

function notify({ id, kind, asker, explanation, text }: Card, language: Language): Notification {
  const [touch] = explanation?.touches ?? [];
  const body = [
    sayAsker(asker, language),
    touch ? sayTouch(touch, [touch], language) : (text ?? explanation?.call),
  ].join("\n");
  const notification = new Notification(language.requests[kind].title, { body, tag: id, icon: "/inbox.svg" });
  notification.onclick = () => {
    focus();
    location.hash = "inbox";
    setTimeout(() => document.getElementById(`card-${id}`)?.focus(), 100);
  };
  return notification;
}

/** Announces each new card unless the person is at this page, and takes the announcement back when the card goes. */
export function useNotifications(cards: readonly Card[] | undefined, language: Language): void {
  const known = useRef<Map<string, Notification | undefined> | undefined>(undefined);
  useEffect(() => {
    if (!cards) return;
    const earlier = known.current;
    const isAway = earlier && mayNotify() && (document.hidden || !document.hasFocus());
    const now = new Map(
      cards.map((card) => [card.id, earlier?.has(card.id) || !isAway ? earlier?.get(card.id) : notify(card, language)]),
    );
    for (const [id, notification] of earlier ?? []) if (!now.has(id)) notification?.close();
    known.current = now;
  }, [cards, language]);
}
