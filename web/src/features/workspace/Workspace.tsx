import { AppWindow, FolderOpen, GitBranch, History, type LucideIcon, SquareTerminal } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { Screen } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { route } from "../../ui/route";
import { followChanges } from "./changes";
import { Files } from "./files/Files";
import { TransferList } from "./files/TransferList";
import { Git } from "./git/Git";
import { dismissUnlessUndoable, Notice } from "./Notice";
import { Snapshots } from "./snapshots/Snapshots";
import "./workspace.css";

const Projects = lazy(async () => (await import("./projects/Projects")).Projects, "part");
const Commands = lazy(async () => (await import("./commands/Commands")).Commands, "part");

const titled = (title: Phrase, View: FunctionComponent) => () => (
  <Screen title={t(title)}>
    <View />
  </Screen>
);

interface Part {
  name: string;
  title: Phrase;
  hint: Phrase;
  icon: LucideIcon;
  view: FunctionComponent;
}

const parts: [Part, ...Part[]] = [
  { name: "", title: "Files", hint: "Browse, edit and upload", icon: FolderOpen, view: Files },
  {
    name: "snapshots",
    title: "Snapshots",
    hint: "Go back to how it was",
    icon: History,
    view: Snapshots,
  },
  { name: "git", title: "Git", hint: "Changes and commits", icon: GitBranch, view: Git },
  { name: "projects", title: "Projects", hint: "Run and serve", icon: AppWindow, view: titled("Projects", Projects) },
  {
    name: "commands",
    title: "Commands",
    hint: "What runs in the background",
    icon: SquareTerminal,
    view: titled("Commands", Commands),
  },
];

/** The parts are a list at the side on a desktop, and a strip at the top on a phone. */
export function Workspace() {
  const shown = parts.find(({ name }) => name === route.value[1]) ?? parts[0];
  useEffect(followChanges, []);
  useEffect(() => dismissUnlessUndoable, [shown]);
  return (
    <div class="workspace">
      <section class="side">
        <header class="bar wide-only">
          <h1>{t("Workspace")}</h1>
        </header>
        <nav class="menu" aria-label={t("Workspace")}>
          {parts.map(({ name, title, hint, icon: Icon }) => (
            <a
              key={name}
              class="row"
              href={`#/workspace${name && `/${name}`}`}
              aria-current={name === shown.name && "page"}
            >
              <Icon class="wide-only" />
              <span class="grow">
                {t(title)}
                <small class="wide-only">{t(hint)}</small>
              </span>
            </a>
          ))}
        </nav>
      </section>
      <div class="part">
        <shown.view />
        <TransferList />
        <Notice />
      </div>
    </div>
  );
}
