import { api, body, type Schemas } from "../../../api/client";
import { bytes, count, moment } from "../../../ui/format";
import { reworded, t } from "../../../ui/i18n";
import { nameOf } from "../../../ui/paths";
import { report } from "../Notice";

export type Snapshot = Schemas["Snapshot"];

export const snapshotLink = (id: string): string => `#/workspace/snapshots/${id}`;

export const listSnapshots = (cursor?: string) => body(api.GET("/api/snapshots", { params: { query: { cursor } } }));

/** Gives null for one that is no longer there. */
export async function findSnapshot(id: string, cursor?: string): Promise<Snapshot | null> {
  const { items, next } = await listSnapshots(cursor);
  return items.find((item) => item.id === id) ?? (next ? findSnapshot(id, next) : null);
}

export const titleOf = ({ name, automatic }: Snapshot): string => name || t(automatic ? "Before code ran" : "Snapshot");

export const describe = ({ created_at, files, size }: Snapshot): string =>
  [moment(created_at), t("Files: {count}", { count: count(files) }), bytes(size)].join(" · ");

/** Restores one file, or all. */
export async function restore(id: string, path?: string): Promise<void> {
  const request = { params: { path: { id } }, body: { paths: path ? [path] : undefined } };
  const { restored, undo, note } = await body(api.POST("/api/snapshots/{id}/restore", request));
  const said = path
    ? t("Restored {name}", { name: nameOf(path) })
    : t("Files restored: {count}", { count: count(restored) });
  report(
    [restored > 0 || note ? said : t("Nothing has changed since."), note && reworded(note)].filter(Boolean).join(" · "),
    undo,
  );
}
