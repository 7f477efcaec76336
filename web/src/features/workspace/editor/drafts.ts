import { signal } from "@preact/signals";
import { workspaceLink } from "../../../ui/route";

export interface Draft {
  content: string;
  /** The version of the file that it began from. */
  version: string;
}

const PREFIX = "edit.";

const stored = (): Record<string, Draft> =>
  Object.fromEntries(
    Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => [key.slice(PREFIX.length), JSON.parse(localStorage[key])]),
  );

/** The edits that are not saved yet, by their files' paths. They outlive the page. */
export const drafts = signal(stored());
/** The paths of those that the browser had no room for. */
const unkept = new Set<string>();

export const draftOf = (path: string): Draft | undefined =>
  Object.hasOwn(drafts.value, path) ? drafts.value[path] : undefined;

export const isKept = (path: string): boolean => !unkept.has(path);

function hold(path: string, draft?: Draft): void {
  const { [path]: _, ...others } = drafts.value;
  drafts.value = draft ? { ...others, [path]: draft } : others;
}

export function setDraft(path: string, draft?: Draft): void {
  unkept.delete(path);
  try {
    if (draft) localStorage.setItem(PREFIX + path, JSON.stringify(draft));
    else localStorage.removeItem(PREFIX + path);
  } catch {
    unkept.add(path);
  }
  hold(path, draft);
}

// Another window of this browser may be editing too.
addEventListener("storage", ({ key, newValue }) => {
  if (key?.startsWith(PREFIX)) hold(key.slice(PREFIX.length), JSON.parse(newValue ?? "null"));
});
addEventListener("beforeunload", (event) => unkept.size > 0 && event.preventDefault());

export const editLink = (path: string): string => `${workspaceLink(path)}&edit`;
