import type { Schemas } from "../../../api/client";

export type Project = Schemas["Project"];
export type Status = Schemas["ProjectStatus"];

export const byName = (name: string) => ({ params: { path: { name } } });
