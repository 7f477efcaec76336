import { PackagePlus, PenLine, Puzzle, SearchX } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { onEvent } from "../../api/events";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Empty, Screen } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { skillLink } from "../../ui/results/skills";
import { SearchBox } from "../../ui/SearchBox";
import { visible } from "../../ui/visible";
import { byName, listLink, type Skill, summaryOf } from "./place";

const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function matching(skills: Skill[], search: string): Skill[] {
  const words = folded(search).split(/[\s_-]+/);
  return skills
    .filter(({ name, description }) => words.every((word) => folded(`${name} ${description}`).includes(word)))
    .sort((a, b) => Number(b.waiting ?? false) - Number(a.waiting ?? false));
}

/** One that waits has no switch: it is switched on at the end of its content. */
function Row({ skill, onSwitch }: { skill: Skill; onSwitch(on: boolean): void }) {
  const { name, problem, waiting, on } = skill;
  return (
    <li class="skill-row">
      <a class="row grow" href={skillLink(name)}>
        <span class="grow">
          <strong>{visible(name)}</strong>
          <small class="words">{summaryOf(skill)}</small>
        </span>
        {problem ? (
          <span class="badge danger">{t("Broken")}</span>
        ) : (
          waiting && <span class="badge write">{t("To review")}</span>
        )}
      </a>
      {!problem && !waiting && (
        <label>
          <input type="checkbox" class="switch" aria-label={name} checked={on} onChange={() => onSwitch(!on)} />
        </label>
      )}
    </li>
  );
}

export function SkillList() {
  const load = useLoad(() => body(api.GET("/api/skills")));
  const action = useAction();
  const [search, setSearch] = useState("");
  useEffect(() => onEvent(({ type }) => type === "done" && load.reload()), []);
  const turn = (name: string, on: boolean) =>
    action.run(() => api.PATCH("/api/skills/{name}", { ...byName(name), body: { on } }).then(load.reload));

  function list({ items }: { items: Skill[] }) {
    if (items.length === 0) {
      return (
        <Empty icon={Puzzle}>
          {t("A skill teaches Joey one job. Install one, write one, or ask Joey to save a script that worked.")}
        </Empty>
      );
    }
    const found = matching(items, search);
    return (
      <>
        <SearchBox label={t("Search skills")} value={search} maxLength={200} onInput={setSearch} />
        <Failure error={action.error} show />
        {found.length === 0 && <Empty icon={SearchX}>{t("No skill matches.")}</Empty>}
        <ul class="group">
          {found.map((skill) => (
            <Row key={skill.name} skill={skill} onSwitch={(on) => turn(skill.name, on)} />
          ))}
        </ul>
      </>
    );
  }

  return (
    <Screen title={t("Skills")} back="#/hub">
      <div class="stack">
        <div class="pair">
          <a class="button primary" href={`${listLink}?install`}>
            <PackagePlus />
            {t("Install skills")}
          </a>
          <a class="button" href={`${listLink}?new`}>
            <PenLine />
            {t("Write a skill")}
          </a>
        </div>
        <Loaded from={load}>{list}</Loaded>
      </div>
    </Screen>
  );
}
