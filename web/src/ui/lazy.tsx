import type { FunctionComponent } from "preact";
import { Failure, Loading, useLoad } from "./async";

/** A screen whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): FunctionComponent<Props> {
  let known: FunctionComponent<Props> | undefined;
  return (props) => {
    const { error } = useLoad(async () => {
      known = await load();
    });
    const Screen = known;
    if (Screen) return <Screen {...props} />;
    // A browser remembers a failed import, and after an upgrade the old file is gone: only a reload helps.
    return (
      <div class="screen column">{error ? <Failure error={error} retry={() => location.reload()} /> : <Loading />}</div>
    );
  };
}
