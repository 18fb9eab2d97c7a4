// A page's whole state is in its query string, so every view has a link and the back button works.
import { SharedValue } from "./shared-value.ts";

export type Parameters = Readonly<Record<string, string | readonly string[] | null | undefined>>;

export const address = new SharedValue(new URLSearchParams(location.search));

/** `base` with these parameters replaced; an empty one is left out. */
export function linkTo(parameters: Parameters, base?: URLSearchParams): string {
  const search = new URLSearchParams(base);
  for (const [name, values] of Object.entries(parameters)) {
    search.delete(name);
    for (const value of [values || []].flat()) search.append(name, value);
  }
  return search.size > 0 ? `?${search}` : "./";
}

export function linkHere(changes: Parameters): string {
  return linkTo(changes, address.value);
}

function readAddress(): void {
  address.set(new URLSearchParams(location.search));
}

export function go(link: string, { replace = false } = {}): void {
  const stays = replace || new URL(link, location.href).href === location.href;
  history[stays ? "replaceState" : "pushState"](null, "", link);
  readAddress();
}

export function followLinks(): void {
  addEventListener("popstate", readAddress);
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a")?.getAttribute("href") ?? "";
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (opensElsewhere || !/^(\?|\.\/$)/.test(link)) return;
    event.preventDefault();
    go(link);
  });
}
