import { ArrowDown, ArrowUp, CircleCheck, FolderOpen, GitBranch } from "lucide-preact";
import { api, body, type Schemas } from "../../../api/client";
import { Loaded, useLoad } from "../../../ui/async";
import { Empty, LinkRow, Screen, Section } from "../../../ui/controls";
import { count, moment } from "../../../ui/format";
import { branchOf, changeOf, overview, shortHash } from "../../../ui/git";
import { t } from "../../../ui/i18n";
import { inside, nameOf } from "../../../ui/paths";
import { query, workspaceLink } from "../../../ui/route";
import { Change } from "../Change";
import { changes } from "../changes";
import "./git.css";

type Status = Schemas["RepoStatus"];

const titleOf = (path: string): string => (path === "." ? t("Workspace") : path);

const useStatus = (path: string) =>
  useLoad(() => body(api.GET("/api/git/status", { params: { query: { path } } })), [changes.value]);

function Branch({ status }: { status: Status }) {
  const { path, remote, ahead, behind } = status;
  return (
    <div class="group branch">
      <div class="row">
        <span class="tool-icon accent">
          <GitBranch />
        </span>
        <span class="grow">
          <strong>{branchOf(status)}</strong>
          <small>{remote?.replace("https://", "") || t("No remote")}</small>
        </span>
        <a class="icon-button" href={workspaceLink(path)} aria-label={t("Its files")} title={t("Its files")}>
          <FolderOpen />
        </a>
      </div>
      {remote && (
        <p class="row">
          <span class={ahead > 0 ? "due" : undefined}>
            <ArrowUp />
            {t("{count} ahead", { count: count(ahead) })}
          </span>
          <span class={behind > 0 ? "due" : undefined}>
            <ArrowDown />
            {t("{count} behind", { count: count(behind) })}
          </span>
          <small>{t("as of the last pull")}</small>
        </p>
      )}
    </div>
  );
}

function Uncommitted({ status: { path, items, truncated } }: { status: Status }) {
  const diff = (file: string) => body(api.GET("/api/git/diff", { params: { query: { path, file } } }));
  return (
    <Section title={t("Not committed")}>
      {items.length === 0 && (
        <p class="callout good">
          <CircleCheck />
          {t("Everything is committed.")}
        </p>
      )}
      <ul class="group">
        {items.map((item) => {
          const { path: file, staged, unstaged } = item;
          const kind = changeOf(item);
          const note = staged && t(unstaged ? "partly staged" : "staged");
          return (
            <Change key={file} path={file} kind={kind} note={note} diff={() => diff(file)}>
              {kind !== "deleted" && (
                <a class="button small" href={workspaceLink(inside(path, file))}>
                  {t("Open the file")}
                </a>
              )}
            </Change>
          );
        })}
      </ul>
      {truncated && <p class="hint">{t("More files have changed than are shown.")}</p>}
    </Section>
  );
}

function Commits({ path }: { path: string }) {
  const load = useLoad(() => body(api.GET("/api/git/log", { params: { query: { path } } })), [changes.value]);
  return (
    <Section title={t("Recent commits")}>
      <Loaded from={load}>
        {({ items }) => (
          <>
            {items.length === 0 && <p class="hint">{t("No commits yet.")}</p>}
            <ul class="group commits">
              {items.map(({ hash, message, author, time }) => (
                <li key={hash} class="row">
                  <span class="grow">
                    {message.split("\n")[0]}
                    <small>
                      {author} · {moment(time)}
                    </small>
                  </span>
                  <code>{shortHash(hash)}</code>
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Repository({ path }: { path: string }) {
  return (
    <Screen title={nameOf(titleOf(path))} back="#/workspace/git">
      <Loaded from={useStatus(path)}>
        {(status) => (
          <>
            <Branch status={status} />
            {status.busy && (
              <p class="callout warn">
                {t("Git has not finished this: {work}. Finish it in Termux.", { work: status.busy })}
              </p>
            )}
            <Uncommitted status={status} />
            <Commits path={path} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Row({ path }: { path: string }) {
  const { data, error } = useStatus(path);
  const hint = data ? overview(data) : t(error ? "Not available" : "Loading");
  return (
    <LinkRow
      href={`#/workspace/git?path=${encodeURIComponent(path)}`}
      icon={GitBranch}
      title={titleOf(path)}
      hint={hint}
    />
  );
}

function Repositories() {
  const load = useLoad(() => body(api.GET("/api/git/repositories")), [changes.value]);
  return (
    <Screen title={t("Git")}>
      <Loaded from={load}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={GitBranch}>{t("No repositories yet. Ask in the chat to start or clone one.")}</Empty>
          ) : (
            <nav class="group" aria-label={t("Repositories")}>
              {items.map(({ path }) => (
                <Row key={path} path={path} />
              ))}
            </nav>
          )
        }
      </Loaded>
    </Screen>
  );
}

export function Git() {
  const path = query.value.get("path");
  return path ? <Repository key={path} path={path} /> : <Repositories />;
}
