import { FingerprintPattern } from "lucide-preact";
import { reveal } from "./async";
import { t } from "./i18n";

/** Shown while a request waits for a fingerprint. */
export function TouchSensor() {
  return (
    <p class="callout good" role="status" ref={reveal}>
      <FingerprintPattern />
      {t("Touch the fingerprint sensor on the phone.")}
    </p>
  );
}
