import { TriangleAlert } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { api, asApiError, body } from "../../../api/client";
import { Failure, Loading, useAction, useLoad } from "../../../ui/async";
import { Choice, Pane, Sheet } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { folderOf, nameOf } from "../../../ui/paths";
import { workspaceLink } from "../../../ui/route";
import { changes } from "../changes";
import { kindOf } from "../files/kinds";
import { dismiss, notice } from "../Notice";
import { workspace } from "../source";
import { type Draft, draftOf, isKept, setDraft } from "./drafts";
import "./editor.css";

type Saved = Draft & { editable: boolean };

/** Saving with no version creates a file. */
const missing: Saved = { content: "", version: "", editable: true };

/** The file as the daemon has it. A reading that began before a save is dropped, being older than the save. */
function useSaved(path: string) {
  const [saved, setSaved] = useState<Saved>();
  const saves = useRef(0);
  const load = useLoad(async () => {
    const before = saves.current;
    const file = await workspace.text(path).catch((error) => {
      if (asApiError(error).code === "file_missing") return missing;
      throw error;
    });
    if (before === saves.current) setSaved(file);
  }, [changes.value]);
  function wrote(file: Draft) {
    saves.current++;
    setSaved({ ...file, editable: true });
  }
  return { saved, load, wrote };
}

interface ConflictProps {
  mine: string;
  other: Saved;
  busy: boolean;
  onKeep(): void;
  onTake(): void;
}

function Conflict({ mine, other, busy, onKeep, onTake }: ConflictProps) {
  const [shown, setShown] = useState<"other" | "mine">();
  const gone = other === missing;
  const choices = (
    <div class="pair">
      <button type="button" class="button" disabled={busy} onClick={onTake}>
        {t(gone ? "Discard mine" : "Take the other")}
      </button>
      <button type="button" class="button primary" disabled={busy} onClick={onKeep}>
        {t("Keep mine")}
      </button>
    </div>
  );
  return (
    <>
      <div class="callout warn" role="alert">
        <TriangleAlert />
        <span class="grow">
          {t(gone ? "This file was moved or deleted meanwhile." : "This file has changed meanwhile.")}
        </span>
        <button type="button" class="button small" onClick={() => setShown(gone ? "mine" : "other")}>
          {t("Review")}
        </button>
      </div>
      {shown && (
        <Sheet title={t("Which version stays?")} onClose={() => setShown(undefined)}>
          {!gone && (
            <Choice
              label={t("Version")}
              look="segments"
              value={shown}
              options={[
                { value: "other", label: t("The other") },
                { value: "mine", label: t("Mine") },
              ]}
              onChange={setShown}
            />
          )}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <pre class="output version" tabIndex={0}>
            {shown === "mine" ? mine : other.content}
          </pre>
          <p class="hint">{t("Either way, Undo brings back the one that goes.")}</p>
          {choices}
        </Sheet>
      )}
    </>
  );
}

export function Editor({ path }: { path: string }) {
  const { saved, load, wrote } = useSaved(path);
  const action = useAction();
  const draft = draftOf(path);
  const shown = draft ?? saved;
  const conflict = draft && saved && draft.version !== saved.version;
  const name = nameOf(path);

  function type(content: string) {
    dismiss();
    setDraft(path, content === saved?.content ? undefined : { content, version: shown?.version ?? "" });
  }
  function save(over = draft?.version) {
    if (!draft || over === undefined || action.busy) return;
    void action.run(async () => {
      const { content } = draft;
      try {
        const { version, undo } = await body(
          api.PUT("/api/workspace/text", { body: { path, content, version: over } }),
        );
        wrote({ content, version });
        // The owner may have typed on.
        const latest = draftOf(path)?.content ?? content;
        setDraft(path, latest === content ? undefined : { content: latest, version });
        notice.value = { text: t("Saved {name}", { name }), undo };
      } catch (error) {
        load.reload(); // If another version was in the way, this shows it.
        if (asApiError(error).code !== "file_changed") throw error;
      }
    });
  }
  function discard() {
    setDraft(path);
    notice.value = { text: t("Your changes were discarded."), undo: () => setDraft(path, draft) };
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  }

  const actions = (
    <>
      {draft && !conflict && (
        <button type="button" class="button quiet small" onClick={discard}>
          {t("Discard")}
        </button>
      )}
      <button type="button" class="button primary" disabled={!draft || conflict || action.busy} onClick={() => save()}>
        {t("Save")}
      </button>
    </>
  );
  const prose = kindOf(path) === "prose" || kindOf(path) === "markdown";
  return (
    <Pane title={name} back={workspaceLink(saved === missing ? folderOf(path) : path)} actions={actions}>
      <div class="warnings">
        <Failure error={action.error ?? load.error} retry={action.error ? undefined : load.reload} />
        {conflict && (
          <Conflict
            mine={draft.content}
            other={saved}
            busy={action.busy}
            onKeep={() => save(saved.version)}
            onTake={discard}
          />
        )}
        {saved?.editable === false && (
          <p class="callout">
            {t("This file cannot be edited here. The editor takes undamaged text of up to 1 MB and 10,000 lines.")}
          </p>
        )}
        {!isKept(path) && (
          <p class="callout warn">{t("This browser has no room to keep the draft. Save before you leave.")}</p>
        )}
      </div>
      {!shown && !load.error && <Loading />}
      {shown && (draft || saved?.editable) && (
        <textarea
          class={prose ? "editor wraps" : "editor"}
          aria-label={t("Text of {name}", { name })}
          value={shown.content}
          wrap={prose ? "soft" : "off"}
          spellcheck={false}
          autocapitalize={prose ? "sentences" : "off"}
          autocomplete="off"
          autocorrect={prose ? "on" : "off"}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      )}
    </Pane>
  );
}
