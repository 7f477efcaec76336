import { Hand } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { ApprovalCard } from "./ApprovalCard";
import { QuestionCard } from "./QuestionCard";
import { type Card, isCard, type Question, waiting } from "./waiting";
import "./approvals.css";

/** One at a time: otherwise answering a card would slide the next one's armed buttons under the finger. */
function First({ items: [item] }: { items: (Card | Question)[] }) {
  if (!item) return null;
  return isCard(item) ? <ApprovalCard key={item.id} card={item} /> : <QuestionCard key={item.id} question={item} />;
}

/** What waits in one conversation. */
export function RequestsHere({ sessionId }: { sessionId?: string }) {
  const items = waiting.value.filter((item) => sessionId && item.session_id === sessionId);
  const place = useRef<HTMLDivElement>(null);
  // It is shown from its top, with the keyboard away, so that the buttons never show without the action.
  useEffect(() => {
    if (!place.current) return;
    if (matchMedia("(pointer: coarse)").matches) (document.activeElement as HTMLElement | null)?.blur();
    place.current.scrollIntoView({ block: "start" });
  }, [items[0]?.id]);
  if (items.length === 0) return null;
  return (
    <div ref={place}>
      <First items={items} />
    </div>
  );
}

/** A banner for what waits anywhere but in the conversation on screen. */
export function RequestsElsewhere({ sessionId }: { sessionId?: string }) {
  const [open, setOpen] = useState(false);
  const items = waiting.value.filter((item) => !sessionId || item.session_id !== sessionId);
  useEffect(() => {
    if (items.length === 0) setOpen(false);
  }, [items.length]);
  if (items.length === 0) return null;
  const title = t("Waiting for you: {count}", { count: items.length });
  const conversation = items[0]?.session_id;
  return (
    <>
      <button type="button" class="banner attention" onClick={() => setOpen(true)}>
        <Hand />
        {title}
        <u>{t("Review")}</u>
      </button>
      {open && (
        <Sheet title={title} onClose={() => setOpen(false)}>
          <First items={items} />
          {conversation && (
            <a class="button quiet" href={`#/chat/${conversation}`} onClick={() => setOpen(false)}>
              {t("Open its conversation")}
            </a>
          )}
        </Sheet>
      )}
    </>
  );
}
