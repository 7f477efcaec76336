import { useEffect, useState } from "preact/hooks";
import { api } from "../../../api/client";
import { settings } from "../../../api/settings";
import { Failure, Spinner, useAction } from "../../../ui/async";
import { t } from "../../../ui/i18n";
import { LiveOutput } from "../../../ui/LiveOutput";
import { TouchSensor } from "../../../ui/TouchSensor";
import { byName, type Status } from "./project";
import { Ending, Health, Links } from "./Served";

/** How often a project that is starting is looked at, in milliseconds. */
const STARTING_POLL = 700;

interface Props {
  status: Status;
  reload(): void;
}

/** What a project serves, how that is going, and the buttons that start and stop it. */
export function Serving({ status, reload }: Props) {
  const { name, folder, run, state, process } = status;
  const [lan, setLan] = useState(status.lan ?? false);
  const serving = useAction();
  const stopping = useAction();
  const starting = serving.busy || state === "starting";
  const live = state === "serving" || state === "starting";
  useEffect(() => {
    if (!starting) return;
    const timer = setTimeout(reload, STARTING_POLL);
    return () => clearTimeout(timer);
  }, [starting, status]);

  const serve = () =>
    serving.run(() =>
      api
        .POST("/api/projects/{name}/serve", { ...byName(name), body: { folder: folder ?? "", run, lan } })
        .finally(reload),
    );
  const stop = () => stopping.run(() => api.POST("/api/projects/{name}/stop", byName(name)).then(reload));
  const sensing = serving.busy && state !== "starting" && (run || lan) && settings.value?.permissions?.fingerprint;
  const unapplied = state === "serving" && !serving.busy && (status.outdated || lan !== (status.lan ?? false));
  return (
    <>
      {state === "serving" && <Links status={status} />}
      {state === "ended" && <Ending process={process} />}
      <div class="group">
        {state === "serving" && <Health status={status} onCheck={reload} />}
        <div class="row">
          <span class="grow">
            <small>{run ? t("Runs in {folder}", { folder: `${folder}/` }) : t("Serves the files in")}</small>
            <code class="project-command">{run ?? `${folder}/`}</code>
          </span>
        </div>
        <label class="row">
          <span class="grow">
            {t("Serve on the LAN")}
            <small>{t("Other devices can open the link, over plain HTTP.")}</small>
          </span>
          <input type="checkbox" class="switch" checked={lan} disabled={starting} onChange={() => setLan(!lan)} />
        </label>
      </div>
      {unapplied && <p class="callout warn">{t("It is still served as before. Restart it to apply the change.")}</p>}
      {sensing && <TouchSensor />}
      <Failure error={serving.error?.code === "stopped_running" ? undefined : serving.error} show />
      <Failure error={stopping.error} show />
      <div class="pair">
        {live && (
          <button type="button" class="button" disabled={stopping.busy} onClick={stop}>
            {t("Stop")}
          </button>
        )}
        <button type="button" class={live ? "button" : "button primary"} disabled={starting} onClick={serve}>
          {starting && <Spinner />}
          {starting ? t("Starting up") : live ? t("Restart") : t("Serve")}
        </button>
      </div>
      {process?.output && <LiveOutput text={process.output} />}
    </>
  );
}
