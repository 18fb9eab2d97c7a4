import type { Json } from "@hstar/study";
import { Draft, END } from "./draft.ts";
import { type Family, isNumbered } from "./family.ts";
import { invalid, show } from "./refusals.ts";

type Click = number | readonly number[];

/** One rate for all pages or a list of one for each; a list of equal rates becomes that rate. */
export function readClick(click: Json): Click {
  const isList = Array.isArray(click) && click.length > 0;
  const rates: readonly Json[] = isList ? click : [click];
  const wrong = rates.findIndex((rate) => !(typeof rate === "number" && rate >= 0 && rate <= 1));
  if (wrong < 0) return (rates.every((rate) => rate === rates[0]) ? rates[0] : rates) as Click;
  const message = `A click rate must be a number from 0 to 1, not ${show(rates[wrong])}.`;
  const remedy = "Give one rate for all pages, or a list with one for each page.";
  throw invalid(["parameters", "click", ...(isList ? [wrong] : [])], message, remedy);
}

function meanOf(click: Click): number {
  return typeof click === "number" ? click : click.reduce((sum, rate) => sum + rate, 0) / click.length;
}

/** Each page leads to one checkout or to no sale. Leaving `sale` pays 1, and nothing else pays. */
export const funnel: Family<Readonly<{ pages: number; click: Click; buy: number }>> = {
  parameters: { pages: null, click: null, buy: null },
  starts: ({ pages }) => ["page1", "page2"].slice(0, pages),
  has({ pages, click, buy }, name) {
    if (name === "checkout") return click !== 0;
    if (name === "sale") return click !== 0 && buy > 0;
    if (name === "nosale") return click !== 1 || buy < 1;
    return isNumbered(name, "page", 1, pages);
  },
  outline: ({ pages, click }) => ({ states: pages + 3, transitions: 2 * pages + 4, steps: 2 + meanOf(click) }),
  draft({ pages, click, buy }) {
    const [checkout, sale, nosale] = [pages, pages + 1, pages + 2];
    const draft = new Draft();
    for (let i = 0; i < pages; i++) {
      const rate = typeof click === "number" ? click : click[i];
      draft.state(`page${i + 1}`, 1);
      draft.move(checkout, rate, 0, 0).move(nosale, 1 - rate, 0, 0);
    }
    draft.state("checkout");
    draft.move(sale, buy, 0, 0).move(nosale, 1 - buy, 0, 0);
    draft.state("sale").move(END, 1, 1, 0);
    draft.state("nosale").move(END, 1, 0, 0);
    return draft;
  },
};
