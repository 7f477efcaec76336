import { api, asApiError, body, type Schemas } from "../../api/client";
import { readEvents } from "../../api/events";

const UNCONFIRMED = "unconfirmed";

/** The same for each try at one message, across reloads too: the first may have arrived unacknowledged. */
function keyFor({ session_id, share_id, replace, attachments, message }: Schemas["ChatRequest"]): string {
  const what = JSON.stringify([session_id, share_id, replace, attachments, message]);
  const stored = localStorage.getItem(UNCONFIRMED) ?? "";
  const fresh = Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, "0")).join("");
  const key = stored.slice(fresh.length) === what ? stored.slice(0, fresh.length) : fresh;
  localStorage.setItem(UNCONFIRMED, key + what);
  return key;
}

type Start = (options: {
  parseAs: "stream";
  signal: AbortSignal;
}) => Promise<{ data?: ReadableStream<Uint8Array> | null }>;

/** Starts a turn, and returns once it is stored. The rest of it arrives as events. */
export async function startTurn(start: Start): Promise<void> {
  const leave = new AbortController();
  try {
    const stream = await body(start({ parseAs: "stream", signal: leave.signal }));
    await new Promise((acknowledged, failed) => readEvents(stream, acknowledged).then(failed, failed));
  } finally {
    leave.abort();
  }
}

/** Sends a message, and returns its conversation's ID. */
export async function send(request: Schemas["ChatRequest"]): Promise<string> {
  const key = keyFor(request);
  try {
    await startTurn((options) => api.POST("/api/chat", { body: { ...request, key }, ...options }));
  } catch (error) {
    if (asApiError(error).code !== "already_sent") throw error;
  }
  localStorage.removeItem(UNCONFIRMED);
  return request.session_id ?? key;
}
