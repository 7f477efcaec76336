import { KeyRound, Pencil, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, body } from "../../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../../ui/async";
import { Sheet } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { changes } from "../changes";
import { ProjectForm } from "./ProjectForm";
import { byName } from "./project";
import { Serving } from "./Serving";

interface Props {
  name: string;
  onChange(): void;
  onClose(): void;
}

export function ProjectSheet({ name, onChange, onClose }: Props) {
  const load = useLoad(() => body(api.GET("/api/projects/{name}", byName(name))), [name, changes.value]);
  const [editing, setEditing] = useState(false);
  const action = useAction();
  useEffect(() => {
    if (load.data) onChange();
  }, [load.data]);

  function saved() {
    setEditing(false);
    load.reload();
  }
  function rotate() {
    if (!confirm(t("Make a new key? Old links stop working, and whoever has the site open is cut off."))) return;
    action.run(() => api.POST("/api/projects/{name}/key", byName(name)).then(load.reload));
  }
  function forget() {
    if (!confirm(t("Delete the project {name}? Its files stay in the workspace.", { name }))) return;
    action.run(() => api.DELETE("/api/projects/{name}", byName(name)).then(onClose));
  }
  return (
    <Sheet title={name} onClose={onClose}>
      <Loaded from={load}>
        {(status) =>
          editing ? (
            <ProjectForm project={status} onSaved={saved} onCancel={() => setEditing(false)} />
          ) : (
            <>
              <Serving status={status} reload={load.reload} />
              <Failure error={action.error} show />
              <div class="menu">
                <button type="button" class="row" onClick={() => setEditing(true)}>
                  <Pencil />
                  {t("Edit the project")}
                </button>
                <button type="button" class="row" disabled={action.busy} onClick={rotate}>
                  <KeyRound />
                  {t("Rotate the key")}
                </button>
                <button type="button" class="row" disabled={action.busy} onClick={forget}>
                  <Trash2 />
                  {t("Delete the project")}
                </button>
              </div>
            </>
          )
        }
      </Loaded>
    </Sheet>
  );
}
