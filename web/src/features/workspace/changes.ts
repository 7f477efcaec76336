import { signal } from "@preact/signals";
import { onEvent } from "../../api/events";

/** Grows each time that files may have changed. What shows them takes it as an input of its load. */
export const changes = signal(0);

export function changed(): void {
  changes.value++;
}

/** These change what the tab shows, but no file. */
const UNRECORDED = /^(project|snapshot)_/;

/** Counts the agent's changes, and a return from another window, where anything may have happened. */
export function followChanges(): () => void {
  const stop = onEvent(
    (event) => event.type === "tool_result" && (event.result?.changed || UNRECORDED.test(event.name)) && changed(),
  );
  addEventListener("focus", changed);
  return () => {
    stop();
    removeEventListener("focus", changed);
  };
}
