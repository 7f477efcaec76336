import { SearchX } from "lucide-preact";
import { api, body } from "../../api/client";
import { Loaded, useLoad } from "../../ui/async";
import { Empty } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { documentLink, placeName } from "../../ui/results/knowledge";
import { Snippet } from "../../ui/Snippet";

/** The passages that best match. */
export function Matches({ question }: { question: string }) {
  const best = useLoad(
    () => body(api.GET("/api/knowledge/search", { params: { query: { q: question } } })),
    [question],
  );
  return (
    <Loaded from={best}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={SearchX}>{t("No passage has these words.")}</Empty>
        ) : (
          <nav class="group" aria-label={t("Passages")}>
            {items.map((hit) => (
              <a key={hit.id} class="row match" href={documentLink(hit.document, hit.id)}>
                <span class="grow">
                  <strong class="one-line">{hit.title}</strong>
                  <Snippet {...hit} />
                  {hit.place && <small class="one-line">{placeName(hit.place)}</small>}
                </span>
              </a>
            ))}
          </nav>
        )
      }
    </Loaded>
  );
}
