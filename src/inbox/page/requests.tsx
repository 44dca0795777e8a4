import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSuccess, type Result } from "../../assess/explain/languages/index.ts";
import type { Choice } from "../../features/approvals/respond.ts";
import { type Card, isAnswerable, isNotice } from "../../records/requests/request.ts";
import { CardView } from "./card.tsx";
import { call, problemIn } from "./client.ts";
import { CHORD, CHORD_LABEL, useKeys, usePage } from "./context.ts";
import { Empty, Heading } from "./parts.tsx";
import { useReveal } from "./seen.ts";

/** A click or key that was meant for a card that has just moved or gone must not answer the one in its place. */
const SETTLE_MS = 600;

/** Whether answers count now, and the function that makes them rest for a moment. */
function useArmed(order: readonly string[]): [boolean, () => void] {
  const [isArmed, setArmed] = useState(true);
  const last = useRef({ order: [] as readonly string[], timer: 0 });
  const rest = (): void => {
    setArmed(false);
    clearTimeout(last.current.timer);
    last.current.timer = window.setTimeout(() => setArmed(true), SETTLE_MS);
  };
  useLayoutEffect(() => {
    const earlier = last.current.order;
    last.current.order = order;
    const hasMoved = earlier.length === 0 ? order.length > 0 : earlier.some((id, index) => order[index] !== id);
    if (hasMoved) rest();
  });
  return [isArmed, rest];
}

export function Requests({ cards: given }: { cards: readonly Card[] }) {
  const { language, t, tell } = usePage();
  const cards = [...given.filter((card) => !isNotice(card)), ...given.filter(isNotice)];
  const [isArmed, rest] = useArmed(cards.map(({ id }) => id));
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
      tell(problemIn(error, t), true);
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
  const messageBox = (): HTMLInputElement | null | undefined => elementOf(selected)?.querySelector("input");

  /** Answers only for a card that the person has had before their eyes. */
  function answerOnceSeen(choice: Choice): void {
    const element = elementOf(selected);
    if (!isArmed || !selected || !element || isAnswerable(selected) === (choice === "dismiss")) return;
    if (reveal(element)) return void answer(selected, choice);
    rest();
    tell(t.readFirst, true);
  }

  function approve(): void {
    const isRefusing = messageBox()?.value || document.activeElement?.matches("[type=submit]");
    if (isRefusing) messageBox()?.focus();
    else answerOnceSeen("approve");
  }

  /** Whatever is typed goes into the selected card's message, where no key approves. Enter sends it only after `d`. */
  const startMessage = (isStray: boolean) => (): void => {
    messageBox()?.focus();
    messageBox()?.toggleAttribute("data-stray", isStray);
  };

  useKeys(
    {
      j: move(1),
      k: move(-1),
      a: () => tell(t.approveWith(CHORD_LABEL), true),
      d: startMessage(false),
      x: () => answerOnceSeen("dismiss"),
      [CHORD]: approve,
    },
    startMessage(true),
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
