import { signal } from "@preact/signals";
import { Undo2, X } from "lucide-preact";
import { IconButton } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { Undo } from "../../ui/undo";
import { changed } from "./changes";

/** What the owner did last. The daemon undoes it by its ID, or the page by a function. */
export const notice = signal<{ text: string; undo?: string | (() => void); undone?: boolean }>();

export function dismiss(): void {
  notice.value = undefined;
}

/** On leaving a screen. An offer to undo stays, since a deletion asks nothing first. */
export function dismissUnlessUndoable(): void {
  if (!notice.value?.undo || notice.value.undone) dismiss();
}

/** Tells of a change to the files, and shows it. */
export function report(text: string, undo?: string): void {
  notice.value = { text, undo };
  changed();
}

export function Notice() {
  if (!notice.value) return null;
  const { text, undo, undone } = notice.value;
  function flipped(undone: boolean) {
    notice.value = { text, undo, undone };
    changed();
  }
  function revert() {
    if (typeof undo === "function") undo();
    dismiss();
  }
  return (
    <div class="notice">
      {!undone && <p role="status">{text}</p>}
      {undo && typeof undo === "string" && <Undo key={undo} call={undo} onChange={flipped} />}
      {typeof undo === "function" && (
        <button type="button" class="button quiet small" onClick={revert}>
          <Undo2 />
          {t("Undo")}
        </button>
      )}
      <IconButton icon={X} label={t("Dismiss")} onClick={dismiss} />
    </div>
  );
}
