import type { ComponentChildren } from "preact";
import { api, byId } from "../../api/client";
import { Failure, useAction } from "../../ui/async";
import { Confirm } from "../../ui/Confirm";
import { Sheet } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { type Entry, Words } from "../../ui/memory";
import { show } from "./place";

interface Props {
  title: string;
  verb?: Phrase;
  children: ComponentChildren;
  remove(): Promise<unknown>;
  onClose(): void;
}

/** Says what will go, and asks. */
export function Deleting({ title, verb, children, remove, onClose }: Props) {
  const action = useAction();
  return (
    <Sheet title={title} onClose={onClose}>
      {children}
      <Failure error={action.error} show />
      <Confirm
        verb={verb}
        busy={action.busy}
        onCancel={onClose}
        onConfirm={() => action.run(() => remove().then(onClose))}
      />
    </Sheet>
  );
}

function consequence({ waiting, corrects }: Entry): Phrase {
  if (!corrects) return "It goes for good. Conversations that mention it are kept.";
  return waiting
    ? "It goes for good. What it would have replaced is kept."
    : "It goes for good, with its earlier forms. Conversations that mention it are kept.";
}

export function DeleteEntry({ entry, onClose }: { entry: Entry; onClose(): void }) {
  const remove = () => api.DELETE("/api/memory/{id}", byId(entry.id)).then(() => show(""));
  return (
    <Deleting title={t("Delete this memory?")} remove={remove} onClose={onClose}>
      <p class="memory-card memory-row">
        <Words {...entry} />
      </p>
      <p class="hint">{t(consequence(entry))}</p>
    </Deleting>
  );
}
