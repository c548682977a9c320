import type { ComponentChildren, JSX } from "preact";
import { number } from "../format.js";
import { go } from "../route.js";
import { useSession } from "../session.js";

type Content = { children?: ComponentChildren };
export type Tone = "good" | "warn" | "bad" | "plain";

export function Heading({ title, children }: { title: string } & Content): JSX.Element {
  return (
    <div class="heading">
      <h1>{title}</h1>
      <div class="actions">{children}</div>
    </div>
  );
}

export function Card(
  props: { title: string; aside?: ComponentChildren; class?: string } & Content,
): JSX.Element {
  return (
    <section class={`card stack ${props.class ?? ""}`} aria-label={props.title}>
      <div class="heading">
        <h2>{props.title}</h2>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}

export function Badge({ tone = "plain", children }: { tone?: Tone } & Content): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone, title, children }: { tone: Tone; title: string } & Content): JSX.Element {
  return (
    <div class={`notice ${tone}`} role="status">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

const takeFocus = (element: HTMLElement | null): void => element?.focus();

/** For the answer to a control that may be far down the page, or gone. */
export function Focused({ children }: Content): JSX.Element {
  return (
    <div tabIndex={-1} ref={takeFocus}>
      {children}
    </div>
  );
}

export function Empty({ children }: Content): JSX.Element {
  return <p class="empty">{children}</p>;
}

/** A row without a value is left out. */
export function Facts({ rows }: { rows: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <dl>
      {Object.entries(rows)
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Shows a page at a time of a list that is already here. */
export function Paged<T>(props: {
  /** The field of the route that holds where the page starts. */
  name: string;
  items: T[];
  size: number;
  children: (page: T[]) => JSX.Element;
}): JSX.Element {
  const { name, items, size } = props;
  const { route } = useSession();
  const wanted = Number(route[name]);
  const start = wanted > 0 && wanted < items.length ? wanted : 0;
  const setStart = (from: number): void =>
    go({ ...route, [name]: from > 0 ? String(from) : undefined }, { replace: true });
  const end = Math.min(start + size, items.length);
  return (
    <>
      {props.children(items.slice(start, end))}
      {items.length > size && (
        <div class="pager">
          <button type="button" disabled={start === 0} onClick={() => setStart(start - size)}>
            Previous
          </button>
          <span class="muted">
            {number(start + 1)}–{number(end)} of {number(items.length)}
          </span>
          <button type="button" disabled={end === items.length} onClick={() => setStart(end)}>
            Next
          </button>
        </div>
      )}
    </>
  );
}

export function Table({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): JSX.Element {
  const classOf = (column: number): string => (typeof rows[0]?.[column] === "number" ? "figure" : "");
  return (
    <table>
      <thead>
        <tr>
          {head.map((name, column) => (
            <th key={name} class={classOf(column)}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={head[column]} class={classOf(column)}>
                {typeof cell === "number" ? number(cell) : cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
