import { Download, FileX, Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { Loaded, useLoad } from "../async";
import { bytes } from "../format";
import { t } from "../i18n";
import { Outcome } from "./generic";

interface Captured {
  path?: string;
  size?: number;
  outcome?: string;
}

interface FileProps extends Captured {
  path: string;
  /** Fixed by the page: whatever the file holds, its blob can then never run as a document. */
  type: "image/jpeg" | "audio/mp4";
  children(url: string, onError: () => void): ComponentChildren;
}

const Caption = ({ path, size }: Captured) => <small class="grow">{size ? `${path} · ${bytes(size)}` : path}</small>;

/** Fetches a workspace file with the token, and lends it an address while it is shown. */
export function useWorkspaceFile(path: string, type: FileProps["type"]) {
  const [blob, setBlob] = useState<Blob>();
  // Loading again when the daemon comes back would restart what plays.
  const load = useLoad(async () => {
    if (blob) return true;
    const file = await body(api.GET("/api/workspace/file", { params: { query: { path } }, parseAs: "blob" }));
    setBlob(new Blob([file], { type }));
    return true;
  });
  const url = useMemo(() => blob && URL.createObjectURL(blob), [blob]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return { load, url };
}

function WorkspaceFile({ path, size, type, children }: FileProps) {
  const [unreadable, setUnreadable] = useState(false);
  const { load, url } = useWorkspaceFile(path, type);
  if (load.error?.code === "file_missing") {
    return (
      <p class="callout">
        <FileX />
        {t("{path} is no longer in the workspace.", { path })}
      </p>
    );
  }
  return (
    <Loaded from={load}>
      {() =>
        url && (
          <>
            {unreadable ? (
              <p class="callout">{t("This browser cannot open the file.")}</p>
            ) : (
              children(url, () => setUnreadable(true))
            )}
            <div class="spread caption">
              <Caption path={path} size={size} />
              <a
                class="icon-button"
                href={url}
                download={path.split("/").at(-1)}
                aria-label={t("Download")}
                title={t("Download")}
              >
                <Download />
              </a>
            </div>
          </>
        )
      }
    </Loaded>
  );
}

export function Photo({ path, size, alt = t("The photo that was taken") }: Captured & { path: string; alt?: string }) {
  return (
    <WorkspaceFile path={path} size={size} type="image/jpeg">
      {(url, onError) => <img class="photo" src={url} alt={alt} onError={onError} />}
    </WorkspaceFile>
  );
}

export function Recording({ path, size, outcome }: Captured) {
  const [wanted, setWanted] = useState(false);
  return (
    <>
      {path && wanted && (
        <WorkspaceFile path={path} size={size} type="audio/mp4">
          {/* biome-ignore lint/a11y/useMediaCaption: nothing has transcribed it */}
          {(url, onError) => <audio controls autoplay src={url} onError={onError} />}
        </WorkspaceFile>
      )}
      {path && !wanted && (
        <div class="spread">
          <button type="button" class="button" onClick={() => setWanted(true)}>
            <Play />
            {t("Play")}
          </button>
          <Caption path={path} size={size} />
        </div>
      )}
      {outcome && <Outcome words={outcome} />}
    </>
  );
}
