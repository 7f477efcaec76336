import { Folder, GitBranch } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { ChangeBadge } from "../ChangeBadge";
import { Diff } from "../Diff";
import { bytes, count, moment, quota, roomUsed } from "../format";
import { reworded, t } from "../i18n";
import { FileLink, Listing, Output } from "./files";
import { Values } from "./generic";
import { List } from "./List";

interface Extent {
  files: number;
  size: number;
}

const extent = ({ files, size }: Extent): string => `${t("Files: {count}", { count: count(files) })} · ${bytes(size)}`;

export function Hits({ items, truncated }: { items: Schemas["FileHit"][]; truncated?: boolean }) {
  return (
    <>
      <List items={items} empty={t("Nothing was found.")}>
        {({ path, line, text }) => (
          <div class="grow file-hit">
            <FileLink path={path} line={line} />
            {text && <code class="block">{text.trim()}</code>}
          </div>
        )}
      </List>
      {truncated && <small>{t("There may be more.")}</small>}
    </>
  );
}

export const Occupancy = ({ dir, files, size, max_file, max_total, roots }: Schemas["Occupancy"]) => (
  <Values
    data={{
      folder: dir,
      files,
      size: roomUsed(size, max_total),
      file_limit: quota(max_file),
      ...(roots && { other_folders: roots }),
    }}
  />
);

export const Layout = ({ items }: { items: (Extent & { name: string; git?: boolean })[] }) => (
  <List items={items.filter(({ name, files }) => name !== "." || files > 0)} empty={t("The folder is empty.")}>
    {(area) => (
      <>
        {area.git ? <GitBranch /> : <Folder />}
        <span class="grow">
          {area.name === "." ? t("In no folder") : area.name}
          <small>{extent(area)}</small>
        </span>
      </>
    )}
  </List>
);

export const Snapshots = ({ items }: { items: Schemas["Snapshot"][] }) => (
  <List items={items} empty={t("No snapshots yet.")}>
    {(snapshot) => (
      <div class="grow">
        <strong class="words">{snapshot.name || t(snapshot.automatic ? "Automatic" : "Snapshot")}</strong>
        <small>{`${moment(snapshot.created_at)} · ${extent(snapshot)}`}</small>
        {snapshot.note && <small>{reworded(snapshot.note)}</small>}
      </div>
    )}
  </List>
);

/** A folder or a file of a snapshot. */
export const Kept = (data: { items: Schemas["FolderItem"][] } | { content: string }) =>
  "items" in data ? <Listing items={data.items} /> : <Output text={data.content} />;

export const Changes = ({
  items,
  more,
  empty,
}: {
  items: { path: string; change: string }[];
  more?: number;
  empty: string;
}) => (
  <List items={items} more={more} empty={empty}>
    {({ path, change }) => (
      <div class="grow spread">
        {path}
        <ChangeBadge kind={change} />
      </div>
    )}
  </List>
);

/** One file's lines, or else which files differ. */
export const Comparison = (data: { diff: string } | { items: Schemas["PathChange"][]; total: number }) =>
  "diff" in data ? (
    <Diff diff={data.diff} />
  ) : (
    <Changes
      items={data.items}
      more={data.total - data.items.length || undefined}
      empty={t("Nothing has changed since.")}
    />
  );
