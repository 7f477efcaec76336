import { ImageOff } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { api, body, byId } from "../../api/client";
import { useLoad } from "../../ui/async";
import { t } from "../../ui/i18n";

/** An entry's image, fetched with the token. */
export function Picture({ id, alt = t("The remembered picture") }: { id: string; alt?: string }) {
  const { data, error } = useLoad(() => body(api.GET("/api/memory/{id}/image", { ...byId(id), parseAs: "blob" })));
  // With its type fixed by the page, the blob can never run as a document.
  const url = useMemo(() => data && URL.createObjectURL(new Blob([data], { type: "image/jpeg" })), [data]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  if (url) return <img class="memory-picture" src={url} alt={alt} />;
  return error ? <ImageOff role="img" aria-label={t("The picture could not be loaded")} /> : null;
}
