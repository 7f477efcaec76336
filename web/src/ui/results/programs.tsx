import { AppWindow } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { moment } from "../format";
import { reworded, t } from "../i18n";
import { printed } from "../printed";
import { Output } from "./files";
import { List } from "./List";

interface Ended {
  stdout: string;
  stderr: string;
  truncated?: boolean;
  note?: string;
}

export function Process({ stdout, stderr, truncated, note }: Ended) {
  return (
    <>
      {!stdout && !stderr && <p class="hint">{t("No output.")}</p>}
      {stdout && <Output text={printed(stdout)} />}
      {stderr && <small>{t("Error output")}</small>}
      {stderr && <Output text={printed(stderr)} />}
      {truncated && <small>{t("It printed more than was kept.")}</small>}
      {note && <small>{reworded(note)}</small>}
    </>
  );
}

export function standing({ state, exit_code, started_at, ends_at }: Schemas["Process"]): string {
  const end = moment(ends_at);
  if (state === "running") return t("Started {start} · stops by {end}", { start: moment(started_at), end });
  if (state === "stopped") return t("Stopped at {end}", { end });
  if (state === "expired") return t("Ran out of time at {end}", { end });
  return exit_code
    ? t("Failed with exit code {code} at {end}", { code: exit_code, end })
    : t("Finished at {end}", { end });
}

export const Background = (process: Schemas["ProcessOutput"]) => (
  <>
    {process.output && <Output text={printed(process.output)} />}
    <a class="file-link" href="#/workspace/commands">
      {standing(process)}
    </a>
  </>
);

export const Command = (data: Ended | Schemas["ProcessOutput"]) =>
  "state" in data ? <Background {...data} /> : <Process {...data} />;

export const Backgrounds = ({ items }: { items: Schemas["Process"][] }) => (
  <List items={items} empty={t("Nothing was found.")}>
    {(process) => (
      <div class="grow">
        <code class="one-line">{process.command}</code>
        <small>{standing(process)}</small>
      </div>
    )}
  </List>
);

const states = { stopped: "Not served", starting: "Starting up", serving: "Serving", ended: "Command ended" } as const;

export const Projects = ({ items }: { items: Schemas["ProjectStatus"][] }) => (
  <List items={items} empty={t("Nothing was found.")}>
    {({ name, state, lan, checkup }) => (
      <>
        <AppWindow />
        <div class="grow">
          <strong class="words">{name}</strong>
          <small>
            {[t(states[state]), lan && t("On the LAN"), checkup && t(checkup.healthy ? "Healthy" : "Not healthy")]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
      </>
    )}
  </List>
);

/** Its address needs the key, which no result holds: the tab has the whole link. */
export const Project = (report: Schemas["ProjectStatus"]) => (
  <>
    <Projects items={[report]} />
    {report.process?.output && <Output text={printed(report.process.output)} />}
    <a class="button" href="#/workspace/projects">
      {t("Go to Projects")}
    </a>
  </>
);
