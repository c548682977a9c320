import type { ComponentChildren, JSX } from "preact";
import { utc } from "../format.js";
import { timesAsked } from "../route.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "./async.js";

/** A result with its time. It is made anew whenever anything on the screen is asked for, and no old one stands in. */
export function Check<T>(props: {
  load(signal: AbortSignal): Promise<T>;
  doing: string;
  children: (value: T) => ComponentChildren;
}): JSX.Element {
  const { findings: _page, ...asked } = useSession().route;
  const checking = useLoad(props.load, [asked, timesAsked()]);
  return (
    <Loaded from={checking} doing={props.doing}>
      {(value) => (
        <>
          {props.children(value)}
          <p class="muted">Checked at {checking.done && utc(checking.done.at)}.</p>
        </>
      )}
    </Loaded>
  );
}
