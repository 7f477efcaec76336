import { api, asApiError, body, byId, type Schemas } from "../../../api/client";
import { saveFile } from "../../../api/files";
import { redirect, route } from "../../../ui/route";

const STOPPING = { tries: 40, pauseMs: 250 };

/** The queue goes first, or its next message would start when the running turn ends. */
async function stopAll(id: string): Promise<void> {
  const stop = (turn_id?: string) =>
    api.POST("/api/sessions/{id}/stop", { params: { path: { id }, query: { turn_id } } });
  const { items } = await body(
    api.GET("/api/sessions/{id}/messages", { params: { path: { id }, query: { limit: 1 } } }),
  );
  for (const { queued, turn_id } of items.toReversed()) if (queued) await stop(turn_id);
  await stop();
}

/** Deletes a conversation, stopping it first if it is busy. */
export async function remove(id: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await api.DELETE("/api/sessions/{id}", byId(id));
      break;
    } catch (error) {
      if (asApiError(error).code !== "session_busy" || tries === STOPPING.tries) throw error;
      await stopAll(id);
      await new Promise((resume) => setTimeout(resume, STOPPING.pauseMs));
    }
  }
  for (const kind of ["draft", "extras"]) localStorage.removeItem(`${kind}.${id}`);
  if (route.value[1] === id) redirect("#/chat");
}

export async function saveAsMarkdown({ id, title }: Schemas["Session"]): Promise<void> {
  const file = await body(api.GET("/api/sessions/{id}/markdown", { ...byId(id), parseAs: "blob" }));
  const name =
    title
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
      .trim()
      .slice(0, 60) || "conversation";
  saveFile(file, `${name}.md`);
}
