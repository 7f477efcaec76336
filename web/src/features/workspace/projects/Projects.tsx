import { AppWindow, Plus, SquareTerminal } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../../api/client";
import { Loaded, useLoad } from "../../../ui/async";
import { Empty, Sheet } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { changes } from "../changes";
import { ProjectForm } from "./ProjectForm";
import { ProjectSheet } from "./ProjectSheet";
import { StateBadge } from "./StateBadge";
import "./projects.css";

export function Projects() {
  const [creating, setCreating] = useState(false);
  const [opened, setOpened] = useState<string>();
  const list = useLoad(() => body(api.GET("/api/projects")), [opened, changes.value]);
  function created(name: string) {
    setCreating(false);
    setOpened(name);
  }
  return (
    <>
      <Loaded from={list}>
        {({ items }) => (
          <>
            {items.length === 0 && (
              <Empty icon={AppWindow}>
                {t("A project is a folder that Joey can serve as a web site, behind a key. There are none yet.")}
              </Empty>
            )}
            <div class="group projects">
              {items.map((project) => (
                <button key={project.name} type="button" class="row" onClick={() => setOpened(project.name)}>
                  {project.run ? <SquareTerminal /> : <AppWindow />}
                  <span class="grow">
                    <span class="one-line">{project.name}</span>
                    <small class="one-line">{project.run ?? `${project.folder}/`}</small>
                  </span>
                  <StateBadge project={project} />
                </button>
              ))}
            </div>
            <button type="button" class="button primary" onClick={() => setCreating(true)}>
              <Plus />
              {t("New project")}
            </button>
          </>
        )}
      </Loaded>
      {creating && (
        <Sheet title={t("New project")} onClose={() => setCreating(false)}>
          <ProjectForm onSaved={created} />
        </Sheet>
      )}
      {opened && <ProjectSheet name={opened} onChange={list.reload} onClose={() => setOpened(undefined)} />}
    </>
  );
}
