import { Redo2, TriangleAlert, Undo2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, body, type Schemas } from "../api/client";
import { Failure, Spinner, useAction } from "./async";
import { Sheet } from "./controls";
import { reworded, t } from "./i18n";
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
  /** Whether the daemon has it as undone, where that is known. */
  undone?: boolean;
  /** Called once files have gone back, or forward again. */
  onChange?(undone: boolean): void;
}

/** Undoes a call or a turn, asks before it replaces later work, and then offers to redo it. */
export function Undo({ call, turn, label = t("Undo"), onChange, ...known }: Props) {
  const [last, setLast] = useState<Schemas["Undone"] & { undone: boolean }>();
  const [conflicts, setConflicts] = useState<{ paths: string[]; back: boolean }>();
  const action = useAction();
  const undone = last?.undone ?? known.undone;
  useEffect(() => {
    if (!known.undone) setLast(undefined);
  }, [known.undone]);

  const go = (back: boolean, force = false) =>
    action.run(async () => {
      setConflicts(undefined);
      const target = back ? { call, turn } : { call: last?.undo };
      const reply = await body(api.POST("/api/undo", { body: { ...target, force } }));
      if (!reply.done) return setConflicts({ paths: reply.conflicts, back });
      setLast({ ...reply, undo: reply.undo ?? last?.undo, undone: back });
      onChange?.(back);
    });

  const Icon = action.busy ? Spinner : undone ? Redo2 : Undo2;
  return (
    <div class="undo">
      {(!undone || last?.undo) && (
        <button type="button" class="button quiet small" disabled={action.busy} onClick={() => go(!undone)}>
          <Icon />
          {undone ? t("Redo") : label}
        </button>
      )}
      <small role="status">{undone && t(last?.note ? "Not all undone" : "File changes undone")}</small>
      {last?.note && (
        <p class="callout warn">
          <span class="grow">{reworded(last.note)}</span>
          {undone && (
            <button type="button" class="button small" disabled={action.busy} onClick={() => go(true)}>
              {t("Retry")}
            </button>
          )}
        </p>
      )}
      <Failure error={action.error} show />
      {conflicts && (
        <Conflicts
          paths={conflicts.paths}
          onForce={() => go(conflicts.back, true)}
          onClose={() => setConflicts(undefined)}
        />
      )}
    </div>
  );
}
