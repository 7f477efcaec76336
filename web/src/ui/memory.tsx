import { useEffect } from "preact/hooks";
import { api, asApiError, body, byId, type Schemas } from "../api/client";
import { type Event, onEvent } from "../api/events";
import { type Load, useLoad } from "./async";
import { locale, type Phrase, t } from "./i18n";
import { legible } from "./paths";
import { sourceName } from "./tools";
import { visible } from "./visible";
import "./memory.css";

export type Entry = Schemas["Entry"];
export type Summary = Schemas["MemorySummary"];
export type Note = NonNullable<Entry["note"]>;

export const ROUTES_LINK = "#/settings/model/routes";
export const memoryLink = (id: string): string => `#/hub/memory/${id}`;

export const noteNames: Record<Note, Phrase> = { user: "About you", fact: "Facts", journal: "Journal" };

const BURST_MS = 150;

/** Loads again whenever the memory changes, and on the other events given: once for a burst of them. */
export function useFollowed<T>(load: Load<T>, ...others: Event["type"][]): Load<T> {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    return onEvent(({ type }) => {
      if (!["memory", "reset", ...others].includes(type)) return;
      clearTimeout(timer);
      timer = setTimeout(load.reload, BURST_MS);
    });
  }, []);
  return load;
}

export const useSummary = (inputs?: unknown[]) =>
  useFollowed(useLoad(() => body(api.GET("/api/memory/summary")), inputs));

/** An entry with its earlier forms, or null if it has been forgotten. */
export const findEntry = (id: string) =>
  body(api.GET("/api/memory/{id}", byId(id))).catch((error) => {
    if (asApiError(error).code !== "no_such_memory") throw error;
    return null;
  });

export const dateOf = (date: Date): string => date.toLocaleDateString(locale.value, { dateStyle: "medium" });

const origins: Record<string, Phrase> = {
  owner: "Written by you",
  log: "From the daily log",
  page: "From a chat",
  cli: "From the command line",
  api: "From a script",
};

export function originOf(source: string): string {
  const phrase = origins[source];
  return phrase ? t(phrase) : sourceName(source);
}

/** An entry's date, as it was where it happened, and its source. */
export const about = ({ day, source }: Pick<Entry, "day" | "source">): string =>
  `${dateOf(new Date(`${day}T12:00`))} · ${originOf(source)}`;

/** What waits is there to be judged, so none of it stays hidden. */
export function Words({ text, waiting }: { text: string; waiting?: boolean }) {
  return <span class="memory-words words">{waiting ? visible(text) : legible(text)}</span>;
}

export const WaitingBadge = () => <span class="badge write">{t("Waits for you")}</span>;

export const NoteBadge = ({ note }: { note?: Note }) => note && <span class="badge neutral">{t(noteNames[note])}</span>;

export type Found = Pick<Entry, "id" | "text" | "day" | "source" | "note" | "waiting" | "superseded">;

/** A memory in a chat, which leads to its place in the Hub. */
export function MemoryLine({ entry }: { entry: Found }) {
  return (
    <a class="memory-line" href={memoryLink(entry.id)}>
      <Words {...entry} />
      <small>
        {entry.waiting ? <WaitingBadge /> : <NoteBadge note={entry.note} />}
        {about(entry)}
        {entry.superseded && ` · ${t("Corrected since")}`}
      </small>
    </a>
  );
}
