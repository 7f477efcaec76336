import { signal } from "@preact/signals";
import { ClipboardPaste, LibraryBig, Server, Upload } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { onEvent } from "../../api/events";
import { settings } from "../../api/settings";
import { Loaded, usePages } from "../../ui/async";
import { Empty, LinkRow, Screen, ShowMore } from "../../ui/controls";
import { moment } from "../../ui/format";
import { t } from "../../ui/i18n";
import { documentLink, extent, FormatIcon } from "../../ui/results/knowledge";
import { SearchBox } from "../../ui/SearchBox";
import { useSettled } from "../../ui/typing";
import { Arrivals } from "./Arrivals";
import { addFiles, additions } from "./arriving";
import { Matches } from "./Matches";
import { Pasting } from "./Pasting";

/** It outlasts a look at one of its matches. */
const typed = signal("");

function Documents() {
  const { list, more } = usePages(
    (cursor) => body(api.GET("/api/knowledge", { params: { query: { cursor, limit: 50 } } })),
    [additions.value],
  );
  useEffect(() => onEvent(({ type }) => type === "done" && list.reload()), []);
  return (
    <Loaded from={list}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={LibraryBig}>
            {t("Add manuals, notes and tables: text, Markdown, HTML, CSV or PDF. Joey searches them when you ask.")}
          </Empty>
        ) : (
          <>
            <nav class="group" aria-label={t("Documents")}>
              {items.map((item) => (
                <a key={item.id} class="row" href={documentLink(item.id)}>
                  <FormatIcon format={item.format} />
                  <span class="grow">
                    <span class="one-line">{item.title}</span>
                    <small class="one-line">{`${extent(item)} · ${moment(item.added_at)}`}</small>
                  </span>
                </a>
              ))}
            </nav>
            <ShowMore onClick={more} />
          </>
        )
      }
    </Loaded>
  );
}

function Adding() {
  const [pasting, setPasting] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  function picked({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    addFiles(Array.from(input.files ?? []));
    input.value = "";
  }
  return (
    <>
      <div class="pair">
        <button type="button" class="button" onClick={() => setPasting(true)}>
          <ClipboardPaste />
          {t("Paste text")}
        </button>
        <button type="button" class="button primary" onClick={() => picker.current?.click()}>
          <Upload />
          {t("Add files")}
        </button>
      </div>
      <input ref={picker} type="file" multiple hidden onChange={picked} />
      {pasting && <Pasting onClose={() => setPasting(false)} />}
    </>
  );
}

export function Library() {
  const question = useSettled(typed.value.trim());
  return (
    <Screen title={t("Knowledge")} back="#/hub">
      <div class="stack knowledge">
        <SearchBox
          label={t("Search the documents")}
          value={typed.value}
          maxLength={2000}
          onInput={(text) => {
            typed.value = text;
          }}
        />
        {question ? (
          <Matches question={question} />
        ) : (
          <>
            <Adding />
            <Arrivals />
            <Documents />
            <div class="group">
              <LinkRow
                href="#/hub/knowledge/ragflow"
                icon={Server}
                title="RAGFlow"
                hint={settings.value?.knowledge?.ragflow_url ?? t("Search a server of your own too")}
              />
            </div>
          </>
        )}
      </div>
    </Screen>
  );
}
