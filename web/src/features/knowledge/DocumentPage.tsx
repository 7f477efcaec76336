import { Pencil, TextCursorInput, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, byId, type Schemas } from "../../api/client";
import { Loaded, useLoad, usePages } from "../../ui/async";
import { IconButton, Screen, ShowMore } from "../../ui/controls";
import { bytes, moment } from "../../ui/format";
import { t, translated } from "../../ui/i18n";
import { documentLink, extent, placeName } from "../../ui/results/knowledge";
import { query } from "../../ui/route";
import { Deleting, Renaming, Rewriting } from "./Changing";

function About({ entry }: { entry: Schemas["Document"] }) {
  const { title, source, size, added_at, outside } = entry;
  return (
    <div class="stack tight">
      <h2 class="words">{title}</h2>
      <small>{[extent(entry), bytes(size), moment(added_at)].join(" · ")}</small>
      {source && <small class="words">{source}</small>}
      {outside && (
        <small>
          {t("Others may have written this ({outside}), so Joey asks more often once it has read from it.", {
            outside: translated(`outside.${outside}`) ?? outside,
          })}
        </small>
      )}
    </div>
  );
}

function Passages({ id, from, onChange }: { id: string; from?: string; onChange(): void }) {
  const [editing, setEditing] = useState<Schemas["Passage"]>();
  const { list, more } = usePages((cursor = from) =>
    body(api.GET("/api/knowledge/{id}/passages", { params: { path: { id }, query: { cursor, limit: 30 } } })),
  );
  function saved() {
    list.reload();
    onChange();
  }
  return (
    <Loaded from={list}>
      {({ items }) => (
        <>
          {from && (
            <a class="button quiet" href={documentLink(id)}>
              {t("Read from the start")}
            </a>
          )}
          {items.map((passage) => (
            <article key={passage.id} class={String(passage.id) === from ? "passage found" : "passage"}>
              <header>
                <small class="grow words">{placeName(passage.place)}</small>
                <IconButton icon={Pencil} label={t("Edit this passage")} onClick={() => setEditing(passage)} />
              </header>
              <p class="words">{passage.text}</p>
            </article>
          ))}
          <ShowMore label="Read on" onClick={more} />
          {editing && <Rewriting id={id} passage={editing} onSaved={saved} onClose={() => setEditing(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

export function DocumentPage({ id }: { id: string }) {
  const [doing, setDoing] = useState<"rename" | "delete">();
  const load = useLoad(() => body(api.GET("/api/knowledge/{id}", byId(id))));
  const from = query.value.get("from") ?? undefined;
  const close = () => setDoing(undefined);
  const actions = load.data && (
    <>
      <IconButton icon={TextCursorInput} label={t("Rename")} onClick={() => setDoing("rename")} />
      <IconButton icon={Trash2} label={t("Delete")} onClick={() => setDoing("delete")} />
    </>
  );
  return (
    <Screen title={t("Document")} back="#/hub/knowledge" actions={actions}>
      <Loaded from={load}>
        {(entry) => (
          <div class="stack knowledge">
            <About entry={entry} />
            <Passages key={from} id={id} from={from} onChange={load.reload} />
            {doing === "rename" && <Renaming entry={entry} onSaved={load.reload} onClose={close} />}
            {doing === "delete" && <Deleting entry={entry} onClose={close} />}
          </div>
        )}
      </Loaded>
    </Screen>
  );
}
