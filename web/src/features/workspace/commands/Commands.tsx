import { ScrollText, SquareTerminal } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, body, byId, type Schemas } from "../../../api/client";
import { Failure, type Load, Loaded, Spinner, useAction, useLoad } from "../../../ui/async";
import { Empty, IconButton, Section, Sheet } from "../../../ui/controls";
import { bytes } from "../../../ui/format";
import { type Phrase, t } from "../../../ui/i18n";
import { LiveOutput } from "../../../ui/LiveOutput";
import { standing } from "../../../ui/results/programs";
import "./commands.css";

type Process = Schemas["Process"];

const isRunning = (process?: Process) => process?.state === "running";

/** Loads again after each answer while the page is in view, and sooner while something runs. */
function useWatch<T>(load: Load<T>, running: boolean): void {
  useEffect(() => {
    if (!load.data || load.error) return;
    const look = () => document.hidden || load.reload();
    const timer = setTimeout(look, running ? 1000 : 5000);
    document.addEventListener("visibilitychange", look);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", look);
    };
  }, [load.data, load.error, running]);
}

function OutputSheet({ id, onClose }: { id: string; onClose(): void }) {
  const load = useLoad(() => body(api.GET("/api/commands/{id}", byId(id))));
  useWatch(load, isRunning(load.data));
  return (
    <Sheet title={t("Output")} onClose={onClose}>
      <Loaded from={load}>
        {(process) => (
          <div class="stack tight command-output">
            <code>{process.command}</code>
            <small>{standing(process)}</small>
            {process.left_out && (
              <small>{t("The {size} before this is not kept.", { size: bytes(process.left_out) })}</small>
            )}
            {process.output ? <LiveOutput text={process.output} /> : <p class="hint">{t("No output.")}</p>}
          </div>
        )}
      </Loaded>
    </Sheet>
  );
}

function Row({ process, onOpen, onStop }: { process: Process; onOpen(): void; onStop(): void }) {
  const action = useAction();
  const stop = () => action.run(() => api.POST("/api/commands/{id}/stop", byId(process.id)).then(onStop));
  return (
    <li class="row command">
      <span class="grow">
        {process.label && <span class="block">{process.label}</span>}
        <code>{process.command}</code>
        <small class={process.exit_code ? "failed" : undefined}>{standing(process)}</small>
      </span>
      <IconButton icon={ScrollText} label={t("Output")} onClick={onOpen} />
      {isRunning(process) && (
        <button type="button" class="button small" disabled={action.busy} onClick={stop}>
          {action.busy && <Spinner />}
          {t("Stop")}
        </button>
      )}
      <Failure error={action.error} />
    </li>
  );
}

export function Commands() {
  const [shown, setShown] = useState<string>();
  const load = useLoad(() => body(api.GET("/api/commands")));
  useWatch(load, load.data?.items.some(isRunning) ?? false);
  const group = (title: Phrase, processes: Process[]) =>
    processes.length > 0 && (
      <Section title={t(title)}>
        <ul class="group">
          {processes.map((process) => (
            <Row key={process.id} process={process} onOpen={() => setShown(process.id)} onStop={load.reload} />
          ))}
        </ul>
      </Section>
    );
  return (
    <Loaded from={load}>
      {({ items }) => (
        <>
          {items.length === 0 && (
            <Empty icon={SquareTerminal}>
              {t(
                "Nothing runs in the background. Ask Joey to start a long command there, and you can watch and stop it here.",
              )}
            </Empty>
          )}
          {group("Running now", items.filter(isRunning))}
          {group(
            "Lately ended",
            items.filter((process) => !isRunning(process)),
          )}
          {shown && <OutputSheet id={shown} onClose={() => setShown(undefined)} />}
        </>
      )}
    </Loaded>
  );
}
