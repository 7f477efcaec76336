import { type Phrase, t } from "./i18n";
import "./confirm.css";

interface Props {
  verb?: Phrase;
  busy: boolean;
  onCancel(): void;
  onConfirm(): void;
}

/** The last step before something goes for good. */
export function Confirm({ verb = "Delete", busy, onCancel, onConfirm }: Props) {
  return (
    <div class="pair">
      <button type="button" class="button" onClick={onCancel}>
        {t("Cancel")}
      </button>
      <button type="button" class="button primary destroy" disabled={busy} onClick={onConfirm}>
        {t(verb)}
      </button>
    </div>
  );
}
