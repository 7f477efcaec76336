import type { FunctionComponent } from "preact";
import { Failure, Loading, useLoad } from "./async";

/** A screen whose code is fetched when it is first shown. A part of one takes no room until then. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  kind: "screen" | "part" = "screen",
): FunctionComponent<Props> {
  let known: FunctionComponent<Props> | undefined;
  return (props) => {
    const { error } = useLoad(async () => {
      known = await load();
    });
    const Screen = known;
    if (Screen) return <Screen {...props} />;
    // A browser remembers a failed import, and after an upgrade the old file is gone: only a reload helps.
    const failure = error && <Failure error={error} retry={() => location.reload()} />;
    return kind === "part" ? failure : <div class="screen column">{failure ?? <Loading />}</div>;
  };
}
