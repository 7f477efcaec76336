import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { Failure, Loaded, Spinner, useAction, usePages } from "../../../ui/async";
import { Sheet, ShowMore } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { folderOf } from "../../../ui/paths";
import { Crumbs } from "../Crumbs";
import { PAGE, workspace } from "../source";
import { EntryIcon } from "./kinds";

function Folders({ path, moving, onPick }: { path: string; moving: string[]; onPick(path: string): void }) {
  const { list, more } = usePages(async (cursor) => {
    const { items, next } = await workspace.list({ path, cursor, limit: PAGE });
    // Folders come first, so there is none after a file.
    return {
      items: items.filter((entry) => entry.type === "folder" && !moving.includes(entry.path)),
      next: items.at(-1)?.type === "folder" ? next : undefined,
    };
  });
  return (
    <Loaded from={list}>
      {({ items }) => (
        <>
          {items.length === 0 && <p class="empty">{t("No folders in here.")}</p>}
          <div class="group">
            {items.map((entry) => (
              <button key={entry.path} type="button" class="row" onClick={() => onPick(entry.path)}>
                <EntryIcon {...entry} />
                <span class="grow">{entry.name}</span>
                <ChevronRight />
              </button>
            ))}
          </div>
          <ShowMore label="Show more" onClick={more} />
        </>
      )}
    </Loaded>
  );
}

interface Props {
  paths: string[];
  onMove(folder: string): Promise<unknown>;
  onClose(): void;
}

export function MoveSheet({ paths, onMove, onClose }: Props) {
  const home = folderOf(paths[0] ?? "");
  const [folder, setFolder] = useState(home);
  const action = useAction();
  return (
    <Sheet title={t("Move to")} onClose={onClose}>
      <Crumbs path={folder} onPick={setFolder} />
      <div class="destinations stack tight">
        <Folders key={folder} path={folder} moving={paths} onPick={setFolder} />
      </div>
      <Failure error={action.error} show />
      <button
        type="button"
        class="button primary"
        disabled={action.busy || folder === home}
        onClick={() => action.run(() => onMove(folder).then(onClose))}
      >
        {action.busy && <Spinner />}
        {t("Move here")}
      </button>
    </Sheet>
  );
}
