import { CircleAlert, File as FileIcon, RotateCw, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { upload } from "../../../api/files";
import { Explanation, reveal, Spinner, useAction } from "../../../ui/async";
import { IconButton } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { isPicture, nameOf } from "../../../ui/paths";
import type { Attachment, Draft } from "../draft";
import { Thumbnail } from "./Attached";
import { prepare } from "./prepare";

const MOST = 10;

function Item({ item, draft, surplus }: { item: Attachment; draft: Draft; surplus: boolean }) {
  const { id, file, path } = item;
  const [progress, setProgress] = useState(0);
  const [tries, setTries] = useState(0);
  const action = useAction();
  useEffect(() => {
    if (!file || surplus) return;
    const cancel = new AbortController();
    void action.run(async () => {
      const path = await upload(await prepare(file), cancel.signal, setProgress);
      draft.change({ attachments: draft.attachments.map((other) => (other.id === id ? { id, path } : other)) });
    });
    return () => cancel.abort();
  }, [file, surplus, tries]);

  const name = nameOf(path ?? file?.name ?? "");
  const error =
    surplus && file ? { code: "page", message: t("A message can have at most 10 attachments.") } : action.error;
  const stalled = file && !action.busy && (!error || error.code === "offline");
  return (
    <li ref={error ? reveal : undefined} class={error ? "failed" : undefined}>
      <span class="thumbnail">
        {error ? <CircleAlert /> : !path ? <Spinner /> : isPicture(path) ? <Thumbnail path={path} /> : <FileIcon />}
      </span>
      <span class="grow">
        <span class="one-line">{name}</span>
        {file && !error && <progress value={progress} aria-label={t("Uploading {name}", { name })} />}
        {error && (
          <small role="alert">
            {error.code === "offline" ? (
              t("The upload broke off.")
            ) : (
              <Explanation code={error.code} message={error.message} />
            )}
          </small>
        )}
      </span>
      {stalled && <IconButton icon={RotateCw} label={t("Retry")} onClick={() => setTries(tries + 1)} />}
      <IconButton
        icon={X}
        label={t(action.busy ? "Cancel {name}" : "Remove {name}", { name })}
        onClick={() => draft.detach([item])}
      />
    </li>
  );
}

/** The files that will go with the next message. Each is uploaded as soon as it is here. */
export function Tray({ draft }: { draft: Draft }) {
  return (
    <ul class="tray" aria-label={t("Attachments")}>
      {draft.attachments.map((item, index) => (
        <Item key={item.id} item={item} draft={draft} surplus={index >= MOST} />
      ))}
    </ul>
  );
}
