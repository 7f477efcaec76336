import { Redo2, TriangleAlert, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../api/client";
import { Failure, Spinner, useAction } from "./async";
import { Sheet } from "./controls";
import { count } from "./format";
import { t } from "./i18n";
import "./undo.css";

function Conflicts({ paths, onForce, onClose }: { paths: string[]; onForce(): void; onClose(): void }) {
  return (
    <Sheet title={t("Later work is in the way")} onClose={onClose}>
      <p class="callout warn">
        <TriangleAlert />
        {t("These files have changed since. Going on replaces those changes too; you can take that back.")}
      </p>
      <ul class="group conflicts">
        {paths.map((path) => (
          <li key={path}>{path}</li>
        ))}
      </ul>
      <div class="pair">
        <button type="button" class="button" onClick={onClose}>
          {t("Cancel")}
        </button>
        <button type="button" class="button primary" onClick={onForce}>
          {t("Replace them")}
        </button>
      </div>
    </Sheet>
  );
}

interface Props {
  /** What to undo: one of these. */
  call?: string;
  turn?: string;
  /** In place of "Undo". */
  label?: string;
  /** Called once files have gone back, or forward again. */
  onChange?(): void;
}

/** Undoes a call or a turn, asks before it replaces later work, and then offers to redo it. */
export function Undo({ call, turn, label = t("Undo"), onChange }: Props) {
  const [last, setLast] = useState<{ undone: boolean; restored: number; undo?: string }>();
  const [conflicts, setConflicts] = useState<string[]>();
  const action = useAction();

  const flip = (force: boolean) =>
    action.run(async () => {
      setConflicts(undefined);
      const target = last?.undone ? { call: last.undo } : { call, turn };
      const reply = await body(api.POST("/api/undo", { body: { ...target, force } }));
      if (!reply.done) return setConflicts(reply.conflicts);
      setLast({ ...reply, undone: !last?.undone });
      onChange?.();
    });

  const Icon = action.busy ? Spinner : last?.undone ? Redo2 : Undo2;
  return (
    <div class="undo">
      {(!last?.undone || last.undo) && (
        <button type="button" class="button quiet small" disabled={action.busy} onClick={() => flip(false)}>
          <Icon />
          {last?.undone ? t("Redo") : label}
        </button>
      )}
      <small role="status">
        {last?.undone && t("Undone. Files put back: {count}", { count: count(last.restored) })}
      </small>
      <Failure error={action.error} show />
      {conflicts && <Conflicts paths={conflicts} onForce={() => flip(true)} onClose={() => setConflicts(undefined)} />}
    </div>
  );
}
