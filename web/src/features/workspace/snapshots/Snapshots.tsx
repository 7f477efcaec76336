import { Camera, ChevronRight, History } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../../api/client";
import { Loaded, usePages } from "../../../ui/async";
import { Empty, Screen, Section, ShowMore } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { route } from "../../../ui/route";
import { changed, changes } from "../changes";
import { NameSheet } from "../NameSheet";
import { Recent } from "./Recent";
import { SnapshotView } from "./SnapshotView";
import { describe, listSnapshots, type Snapshot, snapshotLink, titleOf } from "./snapshot";

function Group({ title, hint, items }: { title: string; hint?: string; items: Snapshot[] }) {
  if (items.length === 0) return null;
  return (
    <Section title={title} hint={hint}>
      <div class="group">
        {items.map((item) => (
          <a key={item.id} class="row" href={snapshotLink(item.id)}>
            <span class={item.automatic ? "tool-icon" : "tool-icon accent"}>
              {item.automatic ? <History /> : <Camera />}
            </span>
            <span class="grow">
              {titleOf(item)}
              <small>{describe(item)}</small>
            </span>
            <ChevronRight />
          </a>
        ))}
      </div>
    </Section>
  );
}

function List() {
  const [naming, setNaming] = useState(false);
  const { list, more } = usePages(listSnapshots, [changes.value]);
  const take = (name: string) => body(api.POST("/api/snapshots", { body: { name: name || undefined } })).then(changed);
  return (
    <Screen title={t("Snapshots")}>
      <div class="lead">
        <p class="hint">
          {t("A snapshot keeps all files as they are now. One that has not changed takes no more room.")}
        </p>
        <button type="button" class="button primary" onClick={() => setNaming(true)}>
          <Camera />
          {t("Take a snapshot")}
        </button>
      </div>
      <Loaded from={list}>
        {({ items }) => (
          <>
            {items.length === 0 && <Empty icon={History}>{t("No snapshots yet.")}</Empty>}
            <Group title={t("Kept until you delete them")} items={items.filter(({ automatic }) => !automatic)} />
            <Group
              title={t("Automatic")}
              hint={t("The oldest go as new ones come.")}
              items={items.filter(({ automatic }) => automatic)}
            />
            <ShowMore onClick={more} />
          </>
        )}
      </Loaded>
      <Recent />
      {naming && (
        <NameSheet
          title={t("Take a snapshot")}
          verb={t("Create")}
          otherwise={t("Snapshot")}
          onName={take}
          onClose={() => setNaming(false)}
        />
      )}
    </Screen>
  );
}

export function Snapshots() {
  const id = route.value[2];
  return id ? <SnapshotView key={id} id={id} /> : <List />;
}
