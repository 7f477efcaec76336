import { File, ImageOff } from "lucide-preact";
import { useState } from "preact/hooks";
import { Sheet } from "../../../ui/controls";
import { isPicture, nameOf } from "../../../ui/paths";
import { Photo, useWorkspaceFile } from "../../../ui/results/media";
import "./attach.css";

export function Thumbnail({ path }: { path: string }) {
  const { load, url } = useWorkspaceFile(path, "image/jpeg");
  return url ? <img src={url} alt={nameOf(path)} /> : load.error ? <ImageOff /> : null;
}

/** The files that went with a message. */
export function Attached({ paths }: { paths: string[] }) {
  const [open, setOpen] = useState<string>();
  return (
    <div class="attached">
      {paths.map((path) =>
        isPicture(path) ? (
          <button key={path} type="button" class="thumbnail" aria-label={nameOf(path)} onClick={() => setOpen(path)}>
            <Thumbnail path={path} />
          </button>
        ) : (
          <span key={path} class="file" title={path}>
            <File />
            <span class="one-line">{nameOf(path)}</span>
          </span>
        ),
      )}
      {open && (
        <Sheet title={nameOf(open)} onClose={() => setOpen(undefined)}>
          <Photo path={open} alt={nameOf(open)} />
        </Sheet>
      )}
    </div>
  );
}
