// The page's own types. Those of what the server sends come from `.ci/wire_types.py`.

type Pair<T> = [T, T];

interface Command {
  type: string;
  [field: string]: unknown;
}

/** What each module that draws a view returns from its `open(url)`. */
interface Page {
  title: string;
  element: HTMLElement;
  close?(): void;
  /** Show another address without being opened again, if it can. */
  follow?(url: URL): boolean;
}
