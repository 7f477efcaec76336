import type { FunctionComponent } from "preact";
import { Failure, Loading, useLoad } from "./async";

/** A screen whose code is fetched when it is first shown, or preloaded. A part of one takes no room until then. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  kind: "screen" | "part" = "screen",
) {
  let known: FunctionComponent<Props> | undefined;
  async function learn() {
    known = await load();
  }
  const Lazy: FunctionComponent<Props> = (props) => {
    const { error } = useLoad(learn);
    const Screen = known;
    if (Screen) return <Screen {...props} />;
    // A browser remembers a failed import, and after an upgrade the old file is gone: only a reload helps.
    const failure = error && <Failure error={error} retry={() => location.reload()} />;
    return kind === "part" ? failure : <div class="screen column">{failure ?? <Loading />}</div>;
  };
  // A failure shows once the screen is wanted.
  return Object.assign(Lazy, { preload: () => void learn().catch(() => {}) });
}
