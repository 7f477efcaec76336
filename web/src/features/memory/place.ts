import { memoryLink } from "../../ui/memory";
import { query, redirect } from "../../ui/route";

/** The part that shows, as in `#/hub/memory?part=profile`. */
export const currentPart = (): string | null => query.value.get("part");

/** Shows a part, and over it the entry of that ID if there is one. */
export function show(id: string, part = currentPart()): void {
  redirect((id ? memoryLink(id) : "#/hub/memory") + (part ? `?part=${part}` : ""));
}
