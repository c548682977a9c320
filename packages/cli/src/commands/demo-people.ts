import type { MemoryInput, MemoryStore } from "@casemem/core";

// All of these people and events are invented.

export const DEMO_TENANT = "kettle-and-co";
const DAY_MS = 86_400_000;

type Entry = Omit<MemoryInput, "tenantId" | "entityId">;

const ago = (days: number): Date => new Date(Date.now() - days * DAY_MS);

function chat(caseId: string, days: number, ...turns: string[]): Entry[] {
  return turns.map((text, at) => ({
    ...{ domain: "chat", caseId, text, createdAt: new Date(+ago(days) + at * 60_000) },
    attributes: { kind: "message", role: at % 2 === 0 ? "user" : "assistant" },
  }));
}

function fact(factId: string, days: number, text: string): Entry {
  return { domain: "chat", factId, text, createdAt: ago(days), attributes: { kind: "fact" } };
}

function ticket(caseId: string, days: number, text: string): Entry {
  return { domain: "tickets", caseId, text, createdAt: ago(days), attributes: { channel: "email" } };
}

function people(): Record<string, Entry[]> {
  return {
    "marta-quill": [
      fact("address", 300, "Deliveries go to 12 Rue des Lilas, Lyon."),
      fact("address", 40, "Moved to Porto: the new address is 8 Rua das Tílias."),
      fact("contact", 200, "Prefers email to phone calls."),
      ...chat(
        "first-order",
        299,
        "I'm Marta Quill. Which kettle is best for green tea?",
        "The Heron has a 75 °C setting, which suits green tea.",
      ),
      ...chat(
        "leak",
        6,
        "My Heron kettle leaks from the base.",
        "Sorry about that. A replacement is on its way, with delivery on Friday.",
        "I work late on Fridays. Leave the parcel with my neighbour, Theo Brandle.",
        "I have told the courier to ring next door.",
      ),
      { domain: "chat", text: "The delivery locker code is 4411.", createdAt: ago(20), expiresAt: ago(13) },
      ticket("T-1042", 5, "Refunded the delivery charge of 6 euros for the leaking kettle."),
    ],
    "theo-brandle": [
      fact("address", 120, "Deliveries go to 10 Rua das Tílias, Porto."),
      ...chat("gift", 30, "Marta Quill recommended you. Do you gift-wrap?", "We do, at no charge."),
      ticket("T-1050", 2, "Signed for a parcel on behalf of Marta Quill (marta@example.com)."),
    ],
    "ines-varnholt": [
      ...chat(
        "scald",
        70,
        "The lid came off and I scalded my hand.",
        "I am very sorry. I have opened a claim.",
      ),
      ticket("T-0977", 69, "Injury claim about a loose lid, passed to the insurer."),
    ],
    "kofi-larchmont": [
      fact("plan", 180, "Takes one box of oolong a month."),
      fact("plan", 15, "Has paused the subscription until spring."),
      ...chat("pause", 15, "Please pause my tea subscription.", "It is paused until March."),
    ],
    "yuna-pellerin": [
      fact("allergy", 90, "Is allergic to bergamot."),
      ...chat("samples", 1, "Can I get samples without Earl Grey?", "Yes, I have swapped it for a sencha."),
    ],
    "oskar-fennimore": chat(
      "descaling",
      400,
      "How often should I descale?",
      "Monthly, where the water is hard.",
    ),
  };
}

export async function storeDemoPeople(store: MemoryStore): Promise<void> {
  const tenantId = DEMO_TENANT;
  await store.storeAll(
    Object.entries(people()).flatMap(([entityId, entries]) =>
      entries.map((entry) => ({ ...entry, tenantId, entityId })),
    ),
  );
  await store.hold({ tenantId, entityId: "ines-varnholt", domain: "tickets", reference: "CLAIM-2291" });
}
