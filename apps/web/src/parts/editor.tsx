import type { Ref, VNode } from "preact";

interface Props {
  readonly text: string;
  readonly badLine?: number;
  readonly area: Ref<HTMLTextAreaElement>;
  onInput(text: string): void;
}

/** As tall as its text, so that the numbers stay beside their lines. */
export function Editor({ text, badLine, area, onInput }: Props): VNode {
  const numbers = text.split("\n").map((_, i) => i + 1);
  return (
    <div class="editor">
      <div class="gutter" aria-hidden="true">
        {numbers.map((number) => (
          <div key={number} class={number === badLine ? "bad" : undefined}>
            {number}
          </div>
        ))}
      </div>
      <textarea
        ref={area}
        aria-label="Sweep file"
        aria-invalid={badLine !== undefined}
        rows={numbers.length + 1}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

export function selectLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split("\n");
  const end = lines.slice(0, line).join("\n").length;
  area.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  area.focus();
}
