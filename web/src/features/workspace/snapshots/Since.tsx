import { CircleCheck, FolderOpen, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, byId } from "../../../api/client";
import { Failure, Loaded, useAction, usePages } from "../../../ui/async";
import { Empty, IconButton, Screen, Section, Sheet, ShowMore } from "../../../ui/controls";
import { count } from "../../../ui/format";
import { reworded, t } from "../../../ui/i18n";
import { redirect } from "../../../ui/route";
import { Change } from "../Change";
import { changes } from "../changes";
import { snapshot as sourceOf } from "../source";
import { Restore } from "./Restore";
import { describe, type Snapshot, titleOf } from "./snapshot";

function Deleting({ id, onClose }: { id: string; onClose(): void }) {
  const action = useAction();
  async function remove() {
    await api.DELETE("/api/snapshots/{id}", byId(id));
    redirect("#/workspace/snapshots");
  }
  return (
    <Sheet title={t("Delete this snapshot?")} onClose={onClose}>
      <p>{t("It goes for good. Your files stay as they are now.")}</p>
      <Failure error={action.error} />
      <div class="pair">
        <button type="button" class="button" onClick={onClose}>
          {t("Cancel")}
        </button>
        <button type="button" class="button primary" disabled={action.busy} onClick={() => action.run(remove)}>
          {t("Delete")}
        </button>
      </div>
    </Sheet>
  );
}

/** What has changed since a snapshot. */
export function Since({ snapshot }: { snapshot: Snapshot }) {
  const { id } = snapshot;
  const [deleting, setDeleting] = useState(false);
  const [total, setTotal] = useState(0);
  const { list, more } = usePages(
    async (cursor) => {
      const page = await body(api.GET("/api/snapshots/{id}/changes", { params: { path: { id }, query: { cursor } } }));
      setTotal(page.total);
      // Git's own files come last. They mean nothing one by one, and are only counted.
      const items = page.items.filter(({ path }) => !`/${path}`.includes("/.git/"));
      return { items, next: items.length < page.items.length ? undefined : page.next };
    },
    [changes.value],
  );
  const diff = (path: string) =>
    body(api.GET("/api/snapshots/{id}/diff", { params: { path: { id }, query: { path } } }));
  const actions = <IconButton icon={Trash2} label={t("Delete the snapshot")} onClick={() => setDeleting(true)} />;
  return (
    <Screen title={titleOf(snapshot)} back="#/workspace/snapshots" actions={actions}>
      <div class="lead">
        <p class="hint">{describe(snapshot)}</p>
        <div class="buttons">
          <a class="button" href={sourceOf(id).link(".")}>
            <FolderOpen />
            {t("Its files")}
          </a>
          {total > 0 && <Restore id={id} label={t("Restore all")} look="primary" />}
        </div>
      </div>
      {snapshot.note && <p class="callout warn">{reworded(snapshot.note)}</p>}
      <Loaded from={list}>
        {({ items }) =>
          total === 0 ? (
            <Empty icon={CircleCheck}>{t("Nothing has changed since.")}</Empty>
          ) : (
            <Section
              title={t("Changed since: {count}", { count: count(total) })}
              hint={t("Restoring takes these changes back, and so removes what was added. You can undo it.")}
            >
              <ul class="group">
                {items.map(({ path, change }) => (
                  <Change key={path} path={path} kind={change} diff={() => diff(path)}>
                    <Restore
                      id={id}
                      path={path}
                      label={t(change === "added" ? "Remove this file" : "Restore this file")}
                      look="small"
                    />
                  </Change>
                ))}
              </ul>
              {!list.data?.next && total > items.length && (
                <p class="hint">{t("Changes to git's own records: {count}", { count: count(total - items.length) })}</p>
              )}
              <ShowMore label="Show more" onClick={more} />
            </Section>
          )
        }
      </Loaded>
      {deleting && <Deleting id={id} onClose={() => setDeleting(false)} />}
    </Screen>
  );
}
