import { api, asApiError, body } from "../../api/client";
import { readEvents } from "../../api/events";

const UNCONFIRMED = "unconfirmed";

/** The same for each try at one message, across reloads too: the first may have arrived unacknowledged. */
function keyFor(message: string, place = ""): string {
  const stored = localStorage.getItem(UNCONFIRMED) ?? "";
  const fresh = Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, "0")).join("");
  const key = stored.slice(fresh.length) === `${place} ${message}` ? stored.slice(0, fresh.length) : fresh;
  localStorage.setItem(UNCONFIRMED, `${key}${place} ${message}`);
  return key;
}

/** Sends a message and returns its conversation's ID once it is stored. The turn arrives as events. */
export async function send(message: string, sessionId?: string, shareId?: string): Promise<string> {
  const key = keyFor(message, sessionId ?? shareId);
  const leave = new AbortController();
  try {
    const request = {
      body: { message, key, session_id: sessionId, share_id: shareId },
      parseAs: "stream",
      signal: leave.signal,
    } as const;
    const stream = await body(api.POST("/api/chat", request));
    await new Promise((acknowledged, failed) => readEvents(stream, acknowledged).then(failed, failed));
  } catch (error) {
    if (asApiError(error).code !== "already_sent") throw error;
  } finally {
    leave.abort();
  }
  localStorage.removeItem(UNCONFIRMED);
  return sessionId ?? key;
}
