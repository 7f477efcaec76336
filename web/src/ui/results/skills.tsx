import { ShieldAlert } from "lucide-preact";
import { t } from "../i18n";
import { Output } from "./files";
import { List } from "./List";
import { Process } from "./programs";

/** Where a skill opens. */
export const skillLink = (name: string): string => `#/hub/skills?name=${encodeURIComponent(name)}`;

interface Named {
  name: string;
  description?: string;
  waiting?: boolean;
}

const Saved = ({ name, waiting }: Named) => (
  <>
    {waiting && (
      <p class="callout warn">
        <ShieldAlert />
        {t("It was saved after reading outside text, so Joey offers it in no prompt until you accept it.")}
      </p>
    )}
    <a class="button" href={skillLink(name)}>
      {t("Open in Skills")}
    </a>
  </>
);

const Listed = ({ items }: { items: Named[] }) => (
  <List items={items} empty={t("No skill is switched on.")}>
    {({ name, description, waiting }) => (
      <div class="grow">
        <div class="spread">
          <a href={skillLink(name)}>{name}</a>
          {waiting && <span class="badge write">{t("To review")}</span>}
        </div>
        <small class="words">{description}</small>
      </div>
    )}
  </List>
);

export const skillsViews = {
  read_skill: ({ content }: { content: string }) => <Output text={content} />,
  skill_list: Listed,
  skill_save: Saved,
  skill_run: Process,
  skill_delete: ({ name }: Named) => <p class="hint">{t("The skill {name} was deleted.", { name })}</p>,
};
