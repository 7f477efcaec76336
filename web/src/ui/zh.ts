import { backup, backupDaemon } from "./chinese/backup";
import { chat } from "./chinese/chat";
import { check, findings } from "./chinese/doctor";
import { code, outside, privateData, reason } from "./chinese/gate";
import { knowledge, knowledgeDaemon } from "./chinese/knowledge";
import { memory, memoryDaemon } from "./chinese/memory";
import { models } from "./chinese/models";
import { outcomes } from "./chinese/outcomes";
import { page } from "./chinese/page";
import { phone } from "./chinese/phone";
import { projects } from "./chinese/projects";
import { sampling } from "./chinese/sampling";
import { shell } from "./chinese/shell";
import { skills, skillsDaemon } from "./chinese/skills";
import { field, tool, value } from "./chinese/tools";
import { work } from "./chinese/work";
import { workspace } from "./chinese/workspace";

/** The page's own words, by their English. */
export const chinese = {
  ...page,
  ...phone,
  ...chat,
  ...sampling,
  ...models,
  ...workspace,
  ...projects,
  ...shell,
  ...work,
  ...memory,
  ...knowledge,
  ...skills,
  ...backup,
};

const daemon = {
  tool,
  field,
  value,
  outside,
  private: privateData,
  reason,
  code,
  check,
  said: { ...findings, ...outcomes },
};

/** Those, and the daemon's words by their kind and code, such as `tool.sms_send`. */
export const all: Record<string, string> = Object.fromEntries([
  ...Object.entries(chinese),
  ...[daemon, memoryDaemon, knowledgeDaemon, skillsDaemon, backupDaemon]
    .flatMap((kinds) => Object.entries<Record<string, string>>(kinds))
    .flatMap(([kind, words]) => Object.entries(words).map(([key, text]) => [`${kind}.${key}`, text])),
]);
