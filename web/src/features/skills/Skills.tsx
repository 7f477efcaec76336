import { query } from "../../ui/route";
import { Install } from "./Install";
import { SkillList } from "./SkillList";
import { SkillPage } from "./SkillPage";
import { EditFile, NewSkill } from "./Writing";
import "./skills.css";

export function Skills() {
  const [name, file] = [query.value.get("name"), query.value.get("edit")];
  if (name && file) return <EditFile key={`${name}/${file}`} name={name} path={file} />;
  if (name) return <SkillPage key={name} name={name} />;
  if (query.value.has("install")) return <Install />;
  return query.value.has("new") ? <NewSkill /> : <SkillList />;
}
