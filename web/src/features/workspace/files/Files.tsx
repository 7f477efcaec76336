import { Ellipsis, FileX, Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { Loaded } from "../../../ui/async";
import { Empty, IconButton, Pane } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { extensionOf, folderOf, nameOf } from "../../../ui/paths";
import { query, redirect, workspaceLink } from "../../../ui/route";
import { draftOf, editLink } from "../editor/drafts";
import { Editor } from "../editor/Editor";
import { workspace } from "../source";
import { useContent, Viewer } from "../viewer/Viewer";
import { Actions } from "./Actions";
import { Folder } from "./Folder";
import { useFolder } from "./useFolder";

function File({ path }: { path: string }) {
  const content = useContent(workspace, path);
  const [acting, setActing] = useState(false);
  const unsaved = draftOf(path);
  const actions = (
    <>
      {(unsaved || content.data?.editable) && (
        <a class={unsaved ? "button primary" : "button quiet"} href={editLink(path)}>
          <Pencil />
          {t(unsaved ? "Draft" : "Edit")}
        </a>
      )}
      <IconButton icon={Ellipsis} label={t("Options")} onClick={() => setActing(!acting)} />
    </>
  );
  return (
    <Pane title={nameOf(path)} back={workspaceLink(folderOf(path))} actions={actions}>
      {acting && (
        <div class="dock above">
          <Actions entries={[{ path, type: "file" }]} onGone={(to) => redirect(workspaceLink(to ?? folderOf(path)))} />
        </div>
      )}
      <Viewer source={workspace} path={path} content={content} />
    </Pane>
  );
}

/** An address does not say whether it is a folder's or a file's: listing it does. */
function Place({ path }: { path: string }) {
  const folder = useFolder(workspace, path);
  const { data, error } = folder.load;
  const gone = error?.code === "file_missing";
  if (data === null && !gone) return <File path={path} />;
  if (!gone && (data || path === "." || (!error && !extensionOf(path)))) return <Folder path={path} folder={folder} />;
  return (
    <Pane title={nameOf(path)} back={workspaceLink(folderOf(path))}>
      <div class="column">
        {gone ? (
          <Empty icon={FileX}>{t("There is no {path} in the workspace.", { path })}</Empty>
        ) : (
          <Loaded from={folder.load}>{() => null}</Loaded>
        )}
      </div>
    </Pane>
  );
}

export function Files() {
  const path = query.value.get("path")?.replace(/\/+$/, "") || ".";
  return query.value.has("edit") ? <Editor key={path} path={path} /> : <Place key={path} path={path} />;
}
