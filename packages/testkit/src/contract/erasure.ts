import { type Erasure, runErasure } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, expectRejection, listAllEntities, memory, numbered, SCOPE, scanAll } from "./samples.js";
import type { ContractCase, Need, Trial } from "./trial.js";

const WORLD = [
  memory("note in case", { caseId: "c1" }),
  memory("note in other case", { caseId: "c2" }),
  memory("note in no case"),
  memory("note in other domain", { domain: "billing", caseId: "c1" }),
  memory("note of other entity", { entityId: "bob", caseId: "c1" }),
  memory("note in other tenant", { tenantId: "globex", caseId: "c1" }),
  memory("note in third tenant", { tenantId: "initech" }),
];

/** Which of `WORLD`, by position, no query returns. */
async function missing({ texts }: Trial, question?: string): Promise<number[]> {
  const gone = [];
  for (const [i, { tenantId, entityId, domain, text }] of WORLD.entries()) {
    if (!(await texts({ tenantId, entityIds: [entityId], domain, question })).includes(text)) gone.push(i);
  }
  return gone;
}

function reach(name: string, need: Need, erasure: (ids: string[]) => Erasure, gone: number[]): ContractCase {
  return {
    name,
    needs: [need],
    async run(trial) {
      const ids = await trial.seed(...WORLD);
      if (trial.has("questions")) expect(await missing(trial, "note")).toEqual([]);
      expect(await runErasure(trial.store, erasure(ids))).toBe(gone.length);
      expect(await missing(trial)).toEqual(gone);
      if (trial.has("questions")) expect(await missing(trial, "note")).toEqual(gone);
      expect(await runErasure(trial.store, erasure(ids))).toBe(0);
    },
  };
}

const ADA = { tenantId: "acme", entityId: "ada" };

export const erasure: ContractCase[] = [
  reach(
    "erases one case of one domain",
    "erase-case",
    () => ({ kind: "erase", ...SCOPE, caseId: "c1" }),
    [0],
  ),
  reach("erases one domain and no other", "erase-domain", () => ({ kind: "erase", ...SCOPE }), [0, 1, 2]),
  reach(
    "erases an entity in every domain",
    "erase-entity",
    () => ({ kind: "eraseEntity", ...ADA }),
    [0, 1, 2, 3],
  ),
  reach("erases by id", "erase-by-id", (ids) => ({ kind: "eraseById", ...ADA, memoryId: `${ids[3]}` }), [3]),
  reach(
    "erases a tenant",
    "erase-tenant",
    () => ({ kind: "eraseTenant", tenantId: "acme" }),
    [0, 1, 2, 3, 4],
  ),
  reach(
    "erases an entity in the named tenants only",
    "erase-entity",
    () => ({
      kind: "eraseEntityAcrossTenants",
      entityId: "ada",
      tenantIds: ["acme", "globex", "acme", "none"],
    }),
    [0, 1, 2, 3, 5],
  ),
  {
    name: "erases by id only for the owner",
    needs: ["erase-by-id"],
    async run(trial) {
      const [id = ""] = await trial.seed(...WORLD);
      expect(await trial.store.eraseById(id, "bob", "acme")).toBe(0);
      expect(await trial.store.eraseById(id, "ada", "globex")).toBe(0);
      for (const unknown of ["*", "..", "no such id"]) {
        expect(await trial.store.eraseById(unknown, "ada", "acme")).toBe(0);
      }
      expect(await missing(trial)).toEqual([]);
    },
  },
  {
    name: "erases more memories than any page holds, and counts them exactly",
    needs: ["erase-entity", "erase-domain"],
    async run({ store, seed, texts, has }) {
      const [inDomain, elsewhere] = has("keyword-search") ? [1100, 2100] : [110, 1010];
      await seed(...numbered(inDomain), ...numbered(elsewhere, { domain: "billing" }));
      expect(await store.erase(SCOPE)).toBe(inDomain);
      expect(await store.eraseEntity("ada", "acme")).toBe(elsewhere);
      expect([...(await texts()), ...(await texts({ domain: "billing" }))]).toEqual([]);
    },
  },
  {
    name: "leaves nothing stored that holds the text or names the entity",
    needs: ["erase-entity", "complete-erasure", "dump"],
    async run({ store, seed, texts, dump, has }) {
      const entityId = "zzentity";
      await seed(
        memory("zzmarker", { entityId, caseId: "zzcase", attributes: { key: "zzattribute" } }),
        memory("zzmarker", { entityId, domain: "billing" }),
        memory("bystander"),
      );
      if (has("questions")) await texts({ entityIds: [entityId], question: "zzmarker" });
      expect((await dump()).includes("zzmarker")).toBe(!has("sealed"));
      await store.eraseEntity(entityId, "acme");
      expect(await dump()).not.toMatch(/zz(marker|entity|case|attribute)/);
      expect((await dump()).includes("bystander")).toBe(!has("sealed"));
    },
  },
  {
    name: "forgets an entity and a tenant with their last memory, however it goes",
    needs: ["list", "erase-by-id", "erase-case", "erase-domain", "erase-tenant", "purge"],
    async run({ store, seed, has, dump }) {
      const owner = { tenantId: "zztenant", entityId: "zzentity" };
      const ways = [
        (id: string) => store.eraseById(id, owner.entityId, owner.tenantId),
        () => store.erase({ ...SCOPE, ...owner, caseId: "c" }),
        () => store.erase({ ...SCOPE, ...owner }),
        () => store.purge({ tenantId: owner.tenantId, createdBefore: at(DAY) }),
        () => store.eraseEntity(owner.entityId, owner.tenantId),
        () => store.eraseTenant(owner.tenantId),
      ];
      for (const erase of ways) {
        const [id = ""] = await seed(memory("only", { ...owner, caseId: "c" }));
        expect(await erase(id)).toBe(1);
        expect(await listAllEntities(store, owner.tenantId), `${erase}`).toEqual([]);
        expect(await store.listTenants(), `${erase}`).toEqual([]);
        if (has("dump")) expect(await dump(), `${erase}`).not.toMatch(/zztenant|zzentity/);
      }
    },
  },
  {
    name: "leaves nothing for a scan that includes expired memories",
    needs: ["erase-entity", "scan"],
    async run({ store, seed }) {
      await seed(...numbered(3));
      await store.eraseEntity("ada", "acme");
      expect(await scanAll(store, { includeExpired: true })).toEqual([]);
    },
  },
  {
    name: "takes along writes called before it, and welcomes later ones",
    needs: ["erase-entity"],
    async run({ store, seed, texts }) {
      const earlier = numbered(5).map((input) => store.store(input));
      await Promise.all([store.eraseEntity("ada", "acme"), ...earlier]);
      await seed(memory("afterwards"));
      expect(await texts()).toEqual(["afterwards"]);
    },
  },
  {
    name: "checks an erasure without carrying it out",
    needs: ["erase-entity"],
    async run({ store, seed, texts }) {
      await seed(memory("kept"));
      const request: Erasure = { kind: "eraseEntity", ...ADA };
      expect(await store.checkErasure(request)).toEqual(request);
      await expectRejection(store.checkErasure({ ...request, entityId: "" }), "INVALID_INPUT");
      expect(await texts()).toEqual(["kept"]);
    },
  },
  {
    name: "tells listeners of each authorised erasure until they stop",
    needs: ["erase-entity", "erase-domain"],
    options: () => ({ principal: { tenantId: "acme" } }),
    async run({ store }) {
      const heard: Erasure[] = [];
      const stop = store.onErase((each) => heard.push(each));
      await store.erase(SCOPE);
      await expectRejection(store.eraseEntity("ada", "globex"), "PERMISSION_DENIED");
      await expectRejection(store.eraseEntity("", "acme"), "INVALID_INPUT");
      await store.checkErasure({ kind: "erase", ...SCOPE });
      await store.eraseEntity("ada", "acme");
      stop();
      await store.eraseEntity("bob", "acme");
      expect(heard).toEqual([
        { kind: "erase", ...SCOPE },
        { kind: "eraseEntity", ...ADA },
      ]);
    },
  },
];
