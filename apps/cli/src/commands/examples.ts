import { layOut } from "@hstar/report";
import { exampleNames, readExample } from "../examples.ts";
import { note, print, printLines, terminalWidth, textColumn } from "../output.ts";

export async function examples(name: string | undefined): Promise<void> {
  if (name !== undefined) return print(await readExample(name.replace(/^example:/, "")));
  const names = await exampleNames();
  const firstComments = (await Promise.all(names.map(readExample))).map((text) => /^# *(.*)/m.exec(text)?.[1] ?? "");
  await printLines(layOut([textColumn("example", names), textColumn("shows", firstComments)], terminalWidth()));
  note("");
  note("Run one with `hstar run example:NAME`, or copy it with `hstar examples NAME > sweep.yaml`.");
}
