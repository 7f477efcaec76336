import { useEffect, useRef } from "preact/hooks";
import { ApprovalCard } from "./ApprovalCard";
import { QuestionCard } from "./QuestionCard";
import { type Card, isCard, type Question } from "./waiting";
import "./approvals.css";

interface Props {
  items: (Card | Question)[];
}

/** One at a time: otherwise answering a card would slide the next one's armed buttons under the finger. */
export function First({ items: [item] }: Props) {
  if (!item) return null;
  return isCard(item) ? <ApprovalCard key={item.id} card={item} /> : <QuestionCard key={item.id} question={item} />;
}

/** What waits in the conversation on screen. */
export function RequestsHere({ items }: Props) {
  const place = useRef<HTMLDivElement>(null);
  // It is shown from its top, with the keyboard away, so that the buttons never show without the action.
  useEffect(() => {
    if (matchMedia("(pointer: coarse)").matches) (document.activeElement as HTMLElement | null)?.blur();
    place.current?.scrollIntoView({ block: "start" });
    // That can leave the transcript just short of its end, where it would not follow what the call then prints.
    const scroller = place.current?.closest(".from-end");
    return () => {
      if (scroller && -scroller.scrollTop < scroller.clientHeight / 2) scroller.scrollTo({ top: 0 });
    };
  }, [items[0]?.id]);
  return (
    <div ref={place}>
      <First items={items} />
    </div>
  );
}
