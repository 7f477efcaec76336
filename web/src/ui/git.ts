import type { Schemas } from "../api/client";
import { count } from "./format";
import { t } from "./i18n";

type Status = Schemas["RepoStatus"];

export const shortHash = (hash: string): string => hash.slice(0, 7);

export const branchOf = ({ branch, commit = "" }: Status): string =>
  branch || t("No branch, at {commit}", { commit: shortHash(commit) });

/** A repository's branch and how it stands, in a line. */
export const overview = (status: Status): string =>
  [
    branchOf(status),
    status.items.length > 0 &&
      t("{count} changed", { count: count(status.items.length) + (status.truncated ? "+" : "") }),
    status.ahead > 0 && t("{count} ahead", { count: count(status.ahead) }),
    status.behind > 0 && t("{count} behind", { count: count(status.behind) }),
  ]
    .filter(Boolean)
    .join(" · ");

/** The one word for a file that may be staged in one way and changed in another. */
export const changeOf = ({ staged, unstaged }: Status["items"][number]): string =>
  unstaged === "deleted" || unstaged === "conflicted" ? unstaged : staged || unstaged;
