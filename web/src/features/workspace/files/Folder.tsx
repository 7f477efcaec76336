import { PencilLine, Upload, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton, Pane } from "../../../ui/controls";
import { count } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { query, redirect, workspaceLink } from "../../../ui/route";
import { SearchBox } from "../../../ui/SearchBox";
import { Crumbs } from "../Crumbs";
import { drafts, editLink } from "../editor/drafts";
import { notice } from "../Notice";
import { type Entry, workspace } from "../source";
import { Actions } from "./Actions";
import { Adding } from "./Adding";
import { Entries } from "./Entries";
import { Hits } from "./Hits";
import { Quota } from "./Quota";
import { send, unpack } from "./transfers";
import type { FolderState } from "./useFolder";

const TYPING_MS = 250;

/** The words are kept in the address, so that Back from a result returns to the results. */
function SearchField({ path, words }: { path: string; words: string }) {
  const [typed, setTyped] = useState(words);
  useEffect(() => {
    if (typed.trim() !== words) setTyped(words);
  }, [words]);
  useEffect(() => {
    const q = typed.trim();
    if (q === words) return;
    const timer = setTimeout(
      () => redirect(q ? `#/workspace?${new URLSearchParams({ path, q })}` : workspaceLink(path)),
      TYPING_MS,
    );
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <SearchBox
      label={t("Search names and text")}
      placeholder={t("Names and text")}
      value={typed}
      maxLength={200}
      onInput={setTyped}
    />
  );
}

function DropZone({ folder }: { folder: string }) {
  const [over, setOver] = useState(false);
  useEffect(() => {
    function hover(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    }
    function dropped(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(false);
      const found = Array.from(event.dataTransfer.items, (item) => {
        const entry = item.webkitGetAsEntry();
        const file = item.getAsFile();
        return entry ? unpack(entry, folder) : file ? [{ file, folder }] : [];
      });
      Promise.all(found).then(
        (lists) => send(lists.flat()),
        () => {
          notice.value = { text: t("The browser could not read what was dropped.") };
        },
      );
    }
    const watching = new AbortController();
    addEventListener("dragover", hover, watching);
    addEventListener("dragleave", (event) => event.relatedTarget || setOver(false), watching);
    addEventListener("drop", dropped, watching);
    return () => watching.abort();
  }, []);
  if (!over) return null;
  return (
    <p class="drop-zone">
      <Upload />
      {t("Drop to upload here")}
    </p>
  );
}

export function Folder({ path, folder }: { path: string; folder: FolderState }) {
  const [selected, setSelected] = useState<Entry[]>([]);
  const words = query.value.get("q") ?? "";
  const page = folder.load.data;
  const clear = () => setSelected([]);
  // Nothing is done to what the owner cannot see.
  const entries = words ? [] : selected.filter((entry) => page?.items.some((shown) => shown.path === entry.path));
  const empty = t(
    path === "." ? "Nothing here yet. Upload a file, or ask for one in the chat." : "The folder is empty.",
  );
  return (
    <Pane title={t("Files")}>
      <div class="toolbar">
        <Crumbs path={path} link={workspaceLink} />
        <SearchField path={path} words={words} />
        <Adding folder={path} />
      </div>
      <div class="scroll" {...folder.scrolling}>
        <div class="column stack">
          {Object.keys(drafts.value).map((file) => (
            <div key={file} class="callout warn unsaved">
              <PencilLine />
              <span class="grow">{t("{name} has unsaved changes.", { name: file })}</span>
              <a class="button small" href={editLink(file)}>
                {t("Go on editing")}
              </a>
            </div>
          ))}
          {words ? (
            <Hits key={words} folder={path} words={words} />
          ) : (
            <Entries source={workspace} folder={folder} empty={empty} selection={{ entries, set: setSelected }} />
          )}
          {path === "." && !words && page && <Quota />}
        </div>
      </div>
      {entries.length > 0 && (
        <div class="dock">
          <div class="spread">
            <strong>{t("Selected: {count}", { count: count(entries.length) })}</strong>
            <IconButton icon={X} label={t("Clear the selection")} onClick={clear} />
          </div>
          <Actions entries={entries} onGone={clear} />
        </div>
      )}
      <DropZone folder={path} />
    </Pane>
  );
}
