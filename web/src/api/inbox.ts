import { signal } from "@preact/signals";
import { api, body, byId, type Schemas } from "./client";
import { onEvent } from "./events";

export type InboxItem = Schemas["Item"];

/** What waits to be seen, newest first. It is unset until it has loaded. */
export const inbox = signal<InboxItem[]>();

export const inboxOf = (kind: InboxItem["kind"]): InboxItem[] =>
  inbox.value?.filter((item) => item.kind === kind) ?? [];

/** Keeps `inbox` current. Returns how to stop. */
export function followInbox(): () => void {
  let latest = 0;
  let retry: ReturnType<typeof setTimeout> | undefined;
  async function load() {
    const mine = ++latest;
    clearTimeout(retry);
    try {
      const { items } = await body(api.GET("/api/inbox"));
      if (mine === latest) inbox.value = items;
    } catch {
      if (mine === latest) retry = setTimeout(load, 2000);
    }
  }
  const stop = onEvent(({ type }) => (type === "reset" || type === "inbox") && load());
  return () => {
    stop();
    latest++;
    clearTimeout(retry);
  };
}

export async function dismissItem(id: string): Promise<void> {
  await api.DELETE("/api/inbox/{id}", byId(id));
  inbox.value = inbox.value?.filter((item) => item.id !== id);
}
