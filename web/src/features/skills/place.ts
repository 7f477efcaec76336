import type { Schemas } from "../../api/client";

export type Skill = Schemas["Skill"];
export type Bundle = Schemas["Bundle"];

export const listLink = "#/hub/skills";

export const byName = (name: string) => ({ params: { path: { name } } });
