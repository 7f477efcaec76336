import { useState } from "preact/hooks";
import { reveal } from "./async";
import { Choice, Field } from "./controls";
import { t } from "./i18n";
import "./model-picker.css";

const MOST_SHOWN = 60;

interface Props {
  models: string[];
  value: string;
  hint?: string;
  onChange(id: string): void;
}

export function ModelPicker({ models, value, hint, onChange }: Props) {
  // A pick fills the field, and leaves the list as the search had it.
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const matches = models.filter((id) => words.every((word) => id.toLowerCase().includes(word)));
  const shown = matches.filter((id, index) => index < MOST_SHOWN || id === value);
  const type = (text: string) => {
    setSearch(text);
    onChange(text);
  };
  return (
    <>
      <Field
        label={t("Model")}
        value={value}
        onInput={type}
        placeholder={models.length > 0 ? t("Search {count} models", { count: models.length }) : undefined}
        hint={hint}
      />
      {shown.length > 0 && (
        <div class="model-list" ref={reveal}>
          <Choice
            label={t("Models")}
            look="rows"
            value={value}
            options={shown.map((id) => ({ value: id, label: id }))}
            onChange={onChange}
          />
        </div>
      )}
      {shown.length < models.length && (
        <small>
          {shown.length > 0
            ? t("{shown} of {count} models", { shown: shown.length, count: models.length })
            : t("No listed model matches. You can still test this name.")}
        </small>
      )}
    </>
  );
}
