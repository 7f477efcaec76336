import { FilePlus, FolderPlus, Upload } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { api } from "../../../api/client";
import { IconButton } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { inside } from "../../../ui/paths";
import { changed } from "../changes";
import { editLink } from "../editor/drafts";
import { NameSheet } from "../NameSheet";
import { send } from "./transfers";

/** The buttons that put something in a folder. */
export function Adding({ folder }: { folder: string }) {
  const [asking, setAsking] = useState<"file" | "folder">();
  const picker = useRef<HTMLInputElement>(null);

  async function newFile(name: string) {
    const path = inside(folder, name);
    await api.PUT("/api/workspace/text", { body: { path, content: "", version: "" } });
    location.hash = editLink(path);
  }
  async function newFolder(name: string) {
    await api.POST("/api/workspace/folders", { body: { path: inside(folder, name) } });
    changed();
  }
  function picked({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    send(Array.from(input.files ?? [], (file) => ({ file, folder })));
    input.value = "";
  }
  return (
    <>
      <IconButton icon={FilePlus} label={t("New file")} onClick={() => setAsking("file")} />
      <IconButton icon={FolderPlus} label={t("New folder")} onClick={() => setAsking("folder")} />
      <button
        type="button"
        class="button primary upload"
        aria-label={t("Upload")}
        onClick={() => picker.current?.click()}
      >
        <Upload />
        <span class="wide-only">{t("Upload")}</span>
      </button>
      <input ref={picker} type="file" multiple hidden onChange={picked} />
      {asking && (
        <NameSheet
          title={t(asking === "file" ? "New file" : "New folder")}
          verb={t("Create")}
          onName={asking === "file" ? newFile : newFolder}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
