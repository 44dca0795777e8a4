import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Card, isAnswerable, isNotice, isSuccess, type Result } from "../../features/approvals/request.ts";
import type { Choice } from "../../features/approvals/respond.ts";
import { CardView } from "./card.tsx";
import { call } from "./client.ts";
import { CHORD, CHORD_LABEL, useKeys, usePage } from "./context.ts";
import { Empty, Heading } from "./parts.tsx";
import { useReveal } from "./seen.ts";

/** A click or key that was meant for a card that has just moved or gone must not answer the one in its place. */
const SETTLE_MS = 600;

function useArmed(order: readonly string[]): boolean {
  const [isArmed, setArmed] = useState(true);
  const last = useRef({ order, timer: 0 });
  useLayoutEffect(() => {
    const earlier = last.current.order;
    last.current.order = order;
    const hasMoved = earlier.length === 0 ? order.length > 0 : earlier.some((id, index) => order[index] !== id);
    if (!hasMoved) return;
    setArmed(false);
    clearTimeout(last.current.timer);
    last.current.timer = window.setTimeout(() => setArmed(true), SETTLE_MS);
  });
  return isArmed;
}

export function Requests({ cards: given }: { cards: readonly Card[] }) {
  const { language, t, tell } = usePage();
  const cards = [...given.filter((card) => !isNotice(card)), ...given.filter(isNotice)];
  const isArmed = useArmed(cards.map(({ id }) => id));
  const [sending, setSending] = useState<string>();
  // The selection names a request. If that one is answered elsewhere, nothing takes its place until the person moves.
  const [chosen, choose] = useState<string>();
  const [firstId] = cards.map(({ id }) => id);
  useLayoutEffect(() => choose((id) => firstId && (id ?? firstId)), [firstId]);
  const selected = cards.find(({ id }) => id === chosen);

  async function answer({ id }: Card, choice: Choice, message?: string): Promise<void> {
    if (!isArmed || sending === id) return;
    const index = cards.findIndex((card) => card.id === id);
    const next = cards[index + 1] ?? cards[index - 1];
    setSending(id);
    try {
      const { result } = await call<{ result: Result }>("POST", `requests/${id}`, { choice, message });
      tell(language.results[result], !isSuccess(result));
      if (next) choose((current) => (current === id ? next.id : current));
    } catch (error) {
      tell(t.failed((error as Error).message), true);
    }
    setSending(undefined);
  }

  const elementOf = (card?: Card): HTMLElement | null => document.getElementById(`card-${card?.id}`);
  const move = (step: number) => (): void => {
    const card = selected ? cards[cards.indexOf(selected) + step] : cards[0];
    elementOf(card)?.focus({ preventScroll: true });
    elementOf(card)?.scrollIntoView({ block: "nearest" });
  };
  const reveal = useReveal();
  /** Answers only for a card that the person has had before their eyes. */
  const onceSeen = (choice: Choice) => (): void => {
    const element = elementOf(selected);
    if (!selected || !element || isAnswerable(selected) === (choice === "dismiss")) return;
    if (reveal(element)) void answer(selected, choice);
    else tell(t.readFirst, true);
  };
  // Whatever is typed goes into the selected card's message, where no key approves.
  const startMessage = (): void => elementOf(selected)?.querySelector("input")?.focus();
  const explainApproving = (): void => tell(t.approveWith(CHORD_LABEL), true);
  useKeys(
    {
      j: move(1),
      k: move(-1),
      a: explainApproving,
      d: startMessage,
      x: onceSeen("dismiss"),
      [CHORD]: onceSeen("approve"),
    },
    startMessage,
  );

  const waiting = cards.filter((card) => !isNotice(card)).length;
  return (
    <>
      <Heading title={t.views.inbox} note={t.waiting(waiting, cards.length - waiting)} />
      {cards.length === 0 && <Empty icon="check" {...t.empty.inbox} />}
      {cards.map((card) => (
        <CardView
          key={card.id}
          card={card}
          isSelected={card === selected}
          isArmed={isArmed && sending !== card.id}
          onSelect={() => choose(card.id)}
          onAnswer={(choice, message) => answer(card, choice, message)}
        />
      ))}
    </>
  );
}
