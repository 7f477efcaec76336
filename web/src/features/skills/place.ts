import type { Schemas } from "../../api/client";
import { translated } from "../../ui/i18n";

export type Skill = Schemas["Skill"];
export type Bundle = Schemas["Bundle"];

export const listLink = "#/hub/skills";

/** What a skill is for, or why it cannot be used. */
export const summaryOf = ({ description, problem, problem_code }: Skill): string =>
  problem ? (translated(`code.${problem_code}`) ?? problem) : description;

export const byName = (name: string) => ({ params: { path: { name } } });
