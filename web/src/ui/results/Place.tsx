import { ExternalLink, TriangleAlert } from "lucide-preact";
import { count, duration } from "../format";
import { t } from "../i18n";

interface Fix {
  latitude: number;
  longitude: number;
  accuracy_m: number;
  age_seconds: number;
  stale?: boolean;
}

/** Android has a map app of its own, so there the position need not go to a web site. */
function mapLink(latitude: number, longitude: number): string {
  const [north, east] = [latitude.toFixed(6), longitude.toFixed(6)];
  if (navigator.userAgent.includes("Android")) return `geo:${north},${east}?q=${north},${east}`;
  return `https://www.openstreetmap.org/?mlat=${north}&mlon=${east}#map=17/${north}/${east}`;
}

export function Place({ latitude, longitude, accuracy_m, age_seconds, stale }: Fix) {
  const degrees = (value: number) => ({ degrees: Math.abs(value).toFixed(5) });
  const age =
    age_seconds < 1 ? t("Up to date when read") : t("{age} old when read", { age: duration(age_seconds * 1000) });
  return (
    <>
      <div class={stale ? "place stale" : "place"}>
        <div class="spot" />
        <div class="grow">
          <strong>{t(latitude < 0 ? "{degrees}° S" : "{degrees}° N", degrees(latitude))}</strong>
          <strong>{t(longitude < 0 ? "{degrees}° W" : "{degrees}° E", degrees(longitude))}</strong>
          {accuracy_m > 0 && <small>{t("Within {metres} m", { metres: count(accuracy_m) })}</small>}
          <small>{age}</small>
        </div>
      </div>
      {stale && (
        <p class="callout warn">
          <TriangleAlert />
          {t("No new position came. This is where the phone last was.")}
        </p>
      )}
      <a class="button" href={mapLink(latitude, longitude)} target="_blank" rel="noreferrer">
        {t("Open in a map")}
        <ExternalLink />
      </a>
    </>
  );
}
