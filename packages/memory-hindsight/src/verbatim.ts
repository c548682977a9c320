import { decodeEnvelope, type Envelope, encodeEnvelope, type ServiceWrite } from "@casemem/core/service";

/** What Hindsight drops: ASCII controls but tab, CR and LF, and anything that opens like its attachment marker. */
const DROPPED = /(?![\t\n\r\x80-\x9f])\p{Cc}|⟦(?=hs-att:)/gu;

interface Metadata {
  casemem?: unknown;
  casemem_blanked?: string;
}

/**
 * A bar stands in for each character that Hindsight would drop, so the words stay apart and the text is never blank.
 * `casemem_blanked` lists them as JSON pairs of UTF-16 offset and code.
 */
export function toDocument(write: ServiceWrite): { content: string; metadata: Record<string, string> } {
  const blanked = [...write.text.matchAll(DROPPED)].map(({ index }) => [index, write.text.charCodeAt(index)]);
  return {
    content: write.text.replace(DROPPED, "|"),
    metadata: {
      // The one control character that JSON leaves bare.
      casemem: encodeEnvelope(write).replaceAll("\x7f", "\\u007f"),
      ...(blanked.length > 0 && { casemem_blanked: JSON.stringify(blanked) }),
    },
  };
}

export function fromDocument(
  content: string,
  metadata: Metadata | null | undefined,
): Envelope & { text: string } {
  const blanked = new Map<number, number>(JSON.parse(metadata?.casemem_blanked ?? "[]"));
  const text = content.replace(/\|/g, (_bar, offset: number) =>
    String.fromCharCode(blanked.get(offset) ?? 0x7c),
  );
  return { ...decodeEnvelope(metadata?.casemem), text };
}
