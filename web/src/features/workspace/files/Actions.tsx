import { Download, FolderInput, TextCursorInput, Trash2 } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { api, body } from "../../../api/client";
import { Failure, Spinner, useAction } from "../../../ui/async";
import { count } from "../../../ui/format";
import { type Phrase, t } from "../../../ui/i18n";
import { folderOf, inside, nameOf } from "../../../ui/paths";
import { changed } from "../changes";
import { NameSheet } from "../NameSheet";
import { report } from "../Notice";
import { workspace } from "../source";
import { MoveSheet } from "./MoveSheet";
import { download } from "./transfers";

interface Props {
  entries: { path: string; type: string }[];
  /** Called when they are no longer where they were, with where the first has gone. */
  onGone(to?: string): void;
}

/** What can be done with a file, or with a selection. Nothing asks first, since all can be undone. */
export function Actions({ entries, onGone }: Props) {
  const [asking, setAsking] = useState<"name" | "folder">();
  const action = useAction();
  const paths = entries.map(({ path }) => path);
  const [first = ""] = paths;
  const what = paths.length === 1 ? nameOf(first) : t("{count} items", { count: count(paths.length) });

  async function move(to: (path: string) => string, said: string) {
    const moves = paths.map((from) => ({ from, to: to(from) }));
    const { undo } = await body(api.POST("/api/workspace/move", { body: { moves } })).finally(changed);
    onGone(to(first));
    report(said, undo);
  }
  const rename = (name: string) => move(() => inside(folderOf(first), name), t("Renamed to {name}", { name }));
  const moveTo = (folder: string) => move((path) => inside(folder, nameOf(path)), t("Moved {what}", { what }));
  async function remove() {
    const { undo } = await body(api.POST("/api/workspace/delete", { body: { paths } })).finally(changed);
    onGone();
    report(t("Deleted {what}", { what }), undo);
  }

  const button = (Icon: FunctionComponent, label: Phrase, onClick: () => void, unfit = false) => (
    <button type="button" class="button" disabled={action.busy || unfit} onClick={onClick}>
      <Icon />
      {t(label)}
    </button>
  );
  const close = () => setAsking(undefined);
  return (
    <>
      <Failure error={action.error} />
      <div class="file-actions">
        {button(TextCursorInput, "Rename", () => setAsking("name"), paths.length > 1)}
        {button(FolderInput, "Move", () => setAsking("folder"))}
        {button(Download, "Download", () => download(workspace, entries))}
        {button(action.busy ? Spinner : Trash2, "Delete", () => action.run(remove))}
      </div>
      {asking === "name" && (
        <NameSheet title={t("Rename")} verb={t("Rename")} name={what} onName={rename} onClose={close} />
      )}
      {asking === "folder" && <MoveSheet paths={paths} onMove={moveTo} onClose={close} />}
    </>
  );
}
