import { Download, History } from "lucide-preact";
import { Loaded, useLoad } from "../../../ui/async";
import { Empty, IconButton, Pane, Screen } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { folderOf, nameOf } from "../../../ui/paths";
import { query, route } from "../../../ui/route";
import { Crumbs } from "../Crumbs";
import { Entries } from "../files/Entries";
import { download } from "../files/transfers";
import { useFolder } from "../files/useFolder";
import { snapshot as sourceOf } from "../source";
import { useContent, Viewer } from "../viewer/Viewer";
import { Restore } from "./Restore";
import { Since } from "./Since";
import { findSnapshot, type Snapshot, snapshotLink, titleOf } from "./snapshot";

interface PlaceProps {
  snapshot: Snapshot;
  path: string;
}

function KeptFile({ snapshot, path }: PlaceProps) {
  const source = sourceOf(snapshot.id);
  const content = useContent(source, path);
  const actions = <IconButton icon={Download} label={t("Download")} onClick={() => download(source, [{ path }])} />;
  return (
    <Pane title={nameOf(path)} back={source.link(folderOf(path))} actions={actions}>
      <div class="remark">
        {t("As it was in “{name}”", { name: titleOf(snapshot) })}
        <Restore id={snapshot.id} path={path} label={t("Restore this file")} look="quiet small" />
      </div>
      <Viewer source={source} path={path} content={content} />
    </Pane>
  );
}

function Place({ snapshot, path }: PlaceProps) {
  const source = sourceOf(snapshot.id);
  const folder = useFolder(source, path);
  if (folder.load.data === null) return <KeptFile snapshot={snapshot} path={path} />;
  return (
    <Pane title={titleOf(snapshot)} back={snapshotLink(snapshot.id)}>
      <div class="toolbar">
        <Crumbs path={path} link={source.link} />
      </div>
      <div class="scroll" {...folder.scrolling}>
        <div class="column stack">
          <Entries source={source} folder={folder} empty={t("The folder is empty.")} />
        </div>
      </div>
    </Pane>
  );
}

/** What has changed since a snapshot, or its files. */
export function SnapshotView({ id }: { id: string }) {
  const load = useLoad(() => findSnapshot(id));
  const path = query.value.get("path") || ".";
  if (!load.data) {
    return (
      <Screen title={t("Snapshot")} back="#/workspace/snapshots">
        <Loaded from={load}>{() => <Empty icon={History}>{t("This snapshot is no longer there.")}</Empty>}</Loaded>
      </Screen>
    );
  }
  return route.value[3] === "files" ? (
    <Place key={path} snapshot={load.data} path={path} />
  ) : (
    <Since snapshot={load.data} />
  );
}
