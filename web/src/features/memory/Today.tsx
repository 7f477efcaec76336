import { NotebookText, ShieldAlert, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, byId, type Schemas } from "../../api/client";
import { Failure, Loaded, useAction, usePages } from "../../ui/async";
import { Empty, IconButton, ShowMore } from "../../ui/controls";
import { count, moment } from "../../ui/format";
import { t, translated } from "../../ui/i18n";
import { originOf, useFollowed, Words } from "../../ui/memory";
import { useArmed } from "../../ui/request";
import { ToolIcon } from "../../ui/tools";
import { Deleting } from "./Deleting";
import { outsideName } from "./Origin";

type Deed = Schemas["Deed"];

function Accepting({ deed }: { deed: Deed }) {
  const armed = useArmed();
  const action = useAction();
  const accept = () => api.POST("/api/memory/log/{id}/accept", byId(deed.id));
  return (
    <div class="accepting stack tight">
      <div class="reason grave">
        <ShieldAlert />
        <span class="grow">
          {t("Done after reading {outside}. It rides in no prompt until you accept it.", {
            outside: outsideName(deed.outside),
          })}
        </span>
        <button type="button" class="button small" disabled={!armed || action.busy} onClick={() => action.run(accept)}>
          {t("Accept")}
        </button>
      </div>
      <Failure error={action.error} show />
    </div>
  );
}

function Line({ deed }: { deed: Deed }) {
  const { tool, at, times, source, matters, session_id } = deed;
  const details = [
    translated(`tool.${tool}`),
    moment(at),
    times > 1 && t("{count} times", { count: count(times) }),
    originOf(source),
    matters && t("Becomes a memory"),
  ];
  const content = (
    <>
      <Words {...deed} />
      <small>{details.filter(Boolean).join(" · ")}</small>
    </>
  );
  return session_id ? (
    <a class="memory-line" href={`#/chat/${session_id}`}>
      {content}
    </a>
  ) : (
    <span class="memory-line">{content}</span>
  );
}

function DeleteDeed({ deed, onClose }: { deed: Deed; onClose(): void }) {
  const remove = () => api.DELETE("/api/memory/log/{id}", byId(deed.id));
  return (
    <Deleting title={t("Delete this line?")} remove={remove} onClose={onClose}>
      <p class="memory-card memory-row">
        <Words {...deed} />
      </p>
      <p class="hint">
        {t("New conversations will not be told of it. What was done stays done, and stays in the audit log.")}
      </p>
    </Deleting>
  );
}

export function Today() {
  const [deleting, setDeleting] = useState<Deed>();
  const { list, more } = usePages((cursor) => body(api.GET("/api/memory/log", { params: { query: { cursor } } })));
  // The buttons start afresh when they move, so that a second tap cannot accept a line unread.
  const layout = list.data?.items.map(({ waiting }) => waiting).join();
  return (
    <>
      <p class="hint">
        {t("Each new conversation is told what was done today. When the day turns, what matters becomes a memory.")}
      </p>
      <Loaded from={useFollowed(list, "tool_result", "done")}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={NotebookText}>{t("Nothing has been done yet today.")}</Empty>
          ) : (
            <ul class="group deeds">
              {items.map((deed) => (
                <li key={deed.id}>
                  <div class="row">
                    <ToolIcon name={deed.tool} />
                    <Line deed={deed} />
                    <IconButton icon={Trash2} label={t("Delete")} onClick={() => setDeleting(deed)} />
                  </div>
                  {deed.waiting && <Accepting key={layout} deed={deed} />}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore onClick={more} />
      {deleting && <DeleteDeed deed={deleting} onClose={() => setDeleting(undefined)} />}
    </>
  );
}
