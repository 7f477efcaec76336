import { createContext } from "preact";
import { useMemo } from "preact/hooks";
import { api, body } from "../../api/client";
import { useLoad } from "../../ui/async";
import type { Undoing } from "../../ui/results/changes";
import type { Turn } from "./turns";

/** The IDs of a turn's calls that changed files. */
export const changingCalls = ({ parts }: Turn): string[] =>
  parts.flatMap((part) => (part.kind === "tool" && part.call.result?.changed ? [part.call.id] : []));

type Lookup = (calls: string[]) => Undoing;

/** Says of one call, or of a turn's calls together, whether they can be undone. */
export const UndoingOf = createContext<Lookup>(() => ({ state: "kept" }));

/** Asks the daemon only about a conversation that has changed files. */
export function useUndoing(session_id: string, turns: Turn[]): Lookup {
  const asked = turns.flatMap(changingCalls);
  const { data, reload } = useLoad(async () => {
    if (asked.length === 0) return undefined;
    const { items } = await body(api.GET("/api/undo", { params: { query: { session_id } } }));
    const states = new Map<string, Undoing["state"]>(asked.map((call) => [call, "gone"]));
    for (const { call, undone } of items) states.set(call, undone ? "undone" : "kept");
    return states;
  }, [asked.length, asked.at(-1)]);
  return useMemo(
    () => (calls) => {
      // A call that is newer than the reply has only just run.
      const states = calls.map((call) => data?.get(call) ?? "kept");
      const state = states.includes("kept") ? "kept" : states.includes("gone") ? "gone" : "undone";
      return { state, onChange: reload };
    },
    [data],
  );
}
