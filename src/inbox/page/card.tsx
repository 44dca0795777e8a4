import { useState } from "preact/hooks";
import { hostName } from "../../assess/explain/render.ts";
import type { Choice } from "../../features/approvals/respond.ts";
import { type Card, isAnswerable, MAX_MESSAGE } from "../../records/requests/request.ts";
import { AllowDialog } from "./allow.tsx";
import { CHORD_LABEL, useNoTyping, usePage } from "./context.ts";
import { Facts, Words } from "./explanation.tsx";
import { ListingDialog } from "./files.tsx";
import { Ago, Icon, Text } from "./parts.tsx";

interface Props {
  card: Card;
  isSelected: boolean;
  /** False while an answer could land on a card that the person did not mean. */
  isArmed: boolean;
  onSelect(): void;
  onAnswer(choice: Choice, message?: string): void;
}

/** Drawn by the style sheet, so that it is no part of the button's name. */
const Key = ({ children }: { children: string }) => <kbd data-key={children} />;

function Actions({ card, isArmed, onAnswer }: Props) {
  const { language, t } = usePage();
  const [message, setMessage] = useState("");
  const [isAllowing, setAllowing] = useState(false);
  const noTyping = useNoTyping(t.approveWith(CHORD_LABEL));
  const hint = (
    <p class="hint">
      {language.requests[card.kind].hint} {card.kind === "parked" && <Ago at={card.expires} phrase={t.expires} />}
    </p>
  );
  if (!isAnswerable(card)) {
    return (
      <footer>
        {hint}
        <button type="button" class="button" disabled={!isArmed} onClick={() => onAnswer("dismiss")}>
          {t.dismiss} <Key>X</Key>
        </button>
      </footer>
    );
  }
  return (
    <footer>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onAnswer("deny", message);
        }}
      >
        <input
          aria-label={t.message}
          placeholder={t.message}
          maxLength={MAX_MESSAGE}
          value={message}
          onInput={(event) => setMessage(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === "Escape") event.currentTarget.closest("article")?.focus();
            if (event.key === "Enter" && event.currentTarget.hasAttribute("data-stray")) event.preventDefault();
          }}
          onPointerDown={(event) => event.currentTarget.removeAttribute("data-stray")}
          onBlur={(event) => event.currentTarget.removeAttribute("data-stray")}
        />
        <button type="submit" class="button" disabled={!isArmed}>
          {t.deny} <Key>D</Key>
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!isArmed}
          aria-keyshortcuts="Control+Enter Meta+Enter"
          {...noTyping}
          onClick={() => onAnswer("approve")}
        >
          {t.approve} <Key>{CHORD_LABEL}</Key>
        </button>
      </form>
      {card.kind === "parked" && hint}
      {Boolean(card.explanation?.concerns.length) && (
        <button type="button" class="button small always" disabled={!isArmed} onClick={() => setAllowing(true)}>
          {t.allow.button}
        </button>
      )}
      {isAllowing && <AllowDialog card={card} onClose={() => setAllowing(false)} />}
    </footer>
  );
}

export function CardView(props: Props) {
  const { card, isSelected, onSelect } = props;
  const { language, t } = usePage();
  const { id, kind, asker, explanation, text, isListed } = card;
  const [isListing, setListing] = useState(false);
  return (
    <article
      id={`card-${id}`}
      class={`card ${kind}`}
      tabIndex={-1}
      aria-labelledby={`who-${id}`}
      aria-current={isSelected}
      onFocusIn={onSelect}
    >
      <header>
        <h2 id={`who-${id}`}>
          <Text>{asker.project}</Text>
        </h2>
        <p>
          <span>{hostName(asker.host)}</span>
          {asker.subagent && (
            <span>
              <Text>{`${t.subagent} ${asker.subagent}`}</Text>
            </span>
          )}
          {asker.branch && (
            <span>
              <Icon name="branch" />
              <Text>{asker.branch}</Text>
            </span>
          )}
          <Ago at={card.at} />
        </p>
        <span class={`pill ${kind}`}>{language.requests[kind].title}</span>
      </header>
      <div class="body">
        <div class="facts">
          {explanation && <Facts explanation={explanation} onList={isListed && (() => setListing(true))} />}
          {text && (
            <p class="report">
              <Text>{text}</Text>
            </p>
          )}
        </div>
        <Words card={card} />
      </div>
      <Actions {...props} />
      {isListing && <ListingDialog card={card} onClose={() => setListing(false)} />}
    </article>
  );
}
