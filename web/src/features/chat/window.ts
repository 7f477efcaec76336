import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Conversation } from "./conversation";
import type { Turn } from "./turns";

/** About a phone's screenful. */
const FIRST = 3;
const AROUND = 5;
const STEP = 25;

/** Which turns to draw: all that are loaded, or those around the message that a search led to, however far back. */
export function useWindow(conversation: Conversation, turns: Turn[], log: RefObject<HTMLElement | null>) {
  const [before, setBefore] = useState(AROUND);
  const [after, setAfter] = useState(AROUND);
  // The last few turns are painted first, and the rest then take their place above, out of sight.
  const [painted, setPainted] = useState(false);
  useEffect(() => setPainted(turns.length > 0), [turns.length > 0]);
  const found = turns.findLastIndex(({ messageId }) => Number(messageId) <= Number(conversation.at));
  const [start, end] =
    found < 0
      ? [painted ? 0 : Math.max(turns.length - FIRST, 0), turns.length]
      : [Math.max(found - before, 0), found + 1 + after];

  // The scroller clings to its end, and so would pass over the turns that have just been added there.
  useLayoutEffect(() => {
    if (after > AROUND) log.current?.querySelectorAll(".turn")[end - STEP - start]?.scrollIntoView({ block: "start" });
  }, [after]);

  async function older() {
    if (start === 0) await conversation.loadOlder();
    setBefore(before + STEP);
  }

  return {
    shown: turns.slice(start, end),
    older: (found >= 0 && start > 0) || conversation.older.value ? older : undefined,
    newer: end < turns.length ? () => setAfter(after + STEP) : undefined,
  };
}
