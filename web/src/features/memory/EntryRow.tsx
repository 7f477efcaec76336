import type { ComponentChildren } from "preact";
import { t } from "../../ui/i18n";
import { about, type Entry, NoteBadge, WaitingBadge, Words } from "../../ui/memory";
import { Picture } from "./Picture";
import { show } from "./place";

/** `badge` stands in place of the name of the entry's note. */
export function EntryRow({ entry, badge }: { entry: Entry; badge?: ComponentChildren }) {
  const { id, note, waiting, corrects, image } = entry;
  return (
    <button type="button" class="row memory-row" aria-haspopup="dialog" onClick={() => show(id)}>
      <span class="grow">
        <Words {...entry} />
        <small>
          {waiting ? <WaitingBadge /> : (badge ?? <NoteBadge note={note} />)}
          {about(entry)}
          {corrects && ` · ${t("A correction")}`}
        </small>
      </span>
      {image && (
        <span class="memory-thumbnail">
          <Picture id={id} alt="" />
        </span>
      )}
    </button>
  );
}
