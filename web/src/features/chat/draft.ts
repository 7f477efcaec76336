import { signal } from "@preact/signals";
import type { Schemas } from "../../api/client";

/** A file on its way to the workspace, and then its path there. */
export interface Attachment {
  id: number;
  file?: File;
  path?: string;
}

interface Extras {
  mode?: "plan";
  /** For the next message alone. */
  sampling?: Schemas["Sampling"];
  /** Those of a conversation that has yet to start. */
  settings?: Schemas["Choices"];
  attachments?: Attachment[];
}

/** What goes with the next message besides its text. It outlives the page, which opening the camera can end. */
export class Draft {
  readonly extras = signal<Extras>({});

  constructor(readonly key: string) {
    this.extras.value = JSON.parse(localStorage.getItem(`extras.${key}`) ?? "{}");
  }

  get attachments(): Attachment[] {
    return this.extras.value.attachments ?? [];
  }

  change(part: Extras): void {
    this.extras.value = { ...this.extras.value, ...part };
    const uploaded = this.attachments.filter(({ path }) => path);
    const kept = JSON.stringify({ ...this.extras.value, attachments: uploaded.length > 0 ? uploaded : undefined });
    if (kept === "{}") localStorage.removeItem(`extras.${this.key}`);
    else localStorage.setItem(`extras.${this.key}`, kept);
  }

  attach(files: Iterable<File>): void {
    this.change({ attachments: [...this.attachments, ...Array.from(files, (file) => ({ id: Math.random(), file }))] });
  }

  detach(gone: Attachment[]): void {
    this.change({ attachments: this.attachments.filter(({ id }) => !gone.some((item) => item.id === id)) });
  }

  /** After a message has gone to a conversation, only the mode stays, and with that conversation. */
  sentTo(id: string): void {
    const { mode } = this.extras.value;
    this.change({ mode: undefined, sampling: undefined, settings: undefined });
    (id === this.key ? this : new Draft(id)).change({ mode });
  }
}
