import { optionalServer, startPostgres } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startPostgres);
afterAll(() => server?.stop());

describe.skipIf(!server).each([
  ["1", () => vi.importActual("typeorm")],
  ["0.3", () => import("typeorm-0.3")],
])("TypeORM %s", (_version, load) => {
  async function application() {
    const typeorm = await load();
    vi.resetModules();
    vi.doMock("typeorm", () => typeorm);
    const { memoryEntities } = await import("../src/typeorm.js");
    const schema = uniqueName();
    const entities = memoryEntities({ schema });
    const columns = { id: { type: "text", primary: true } };
    const Ticket = new typeorm.EntitySchema({ name: "ticket", schema, columns });
    const dataSource = await new typeorm.DataSource({
      type: "postgres",
      url: server.url,
      poolSize: 2,
      entities: [Ticket, ...Object.values(entities)],
    }).initialize();
    onTestFinished(async () => {
      await dataSource.destroy();
      await sql(server.url, `DROP SCHEMA ${schema} CASCADE`);
    });
    const store = await open({ dataSource, schema });
    await dataSource.synchronize();
    return { typeorm, dataSource, store, Ticket, ...entities };
  }

  it("commits and rolls back a note with its ticket", async () => {
    const { dataSource, store, Ticket } = await application();
    const file = (id) =>
      dataSource.transaction(async (manager) => {
        await manager.save(Ticket, { id });
        await store.within(manager).store({ ...SCOPE, caseId: id, text: `note on ${id}` });
        if (id === "spam") throw new Error("declined");
      });
    await Promise.all([file("leak"), expect(file("spam")).rejects.toThrow("declined")]);
    expect(await dataSource.manager.find(Ticket)).toEqual([{ id: "leak" }]);
    expect(texts(await store.query({ ...QUERY, question: "note" }))).toEqual(["note on leak"]);
    expect(() => store.within(dataSource.manager)).toThrow("in no transaction");
  });

  it("reads the real tables through the entities, which change nothing", async () => {
    const { typeorm, dataSource, store, Ticket, MemoryRow, EntityRow } = await application();
    const plain = { ...SCOPE, memoryId: "said", text: "tea", createdAt: new Date(5) };
    const full = {
      ...{
        ...SCOPE,
        memoryId: "drawn",
        caseId: "leak",
        factId: "drink",
        sourceId: "said",
        text: "likes tea",
      },
      ...{ attributes: { tags: ["a"] }, importance: 0.25, createdAt: new Date(9), expiresAt: new Date(9e12) },
    };
    for (const input of [plain, full]) await store.store(input);
    await dataSource.manager.save(Ticket, { id: "leak" });

    const rows = dataSource.getRepository(MemoryRow);
    const absent = { caseId: null, factId: null, sourceId: null, importance: null, expiresAt: null };
    expect(await rows.find({ order: { seq: "ASC" } })).toEqual([
      { ...plain, ...absent, attributes: {}, seq: 1, storedAt: expect.any(Date) },
      { ...full, seq: 2, storedAt: expect.any(Date) },
    ]);
    expect(texts(await rows.findBy({ createdAt: typeorm.LessThan(new Date(9)) }))).toEqual(["tea"]);
    const ofTickets = rows
      .createQueryBuilder("note")
      .innerJoin("ticket", "ticket", "ticket.id = note.caseId");
    expect(texts(await ofTickets.getMany())).toEqual(["likes tea"]);
    expect(await dataSource.manager.find(EntityRow)).toEqual([{ tenantId: "acme", entityId: "ann" }]);

    await expect(rows.insert({ ...plain, memoryId: "by hand" })).rejects.toThrow();
    await expect(rows.update({ memoryId: "said" }, { text: "edited" })).rejects.toThrow();
    expect((await dataSource.driver.createSchemaBuilder().log()).upQueries).toEqual([]);
    expect((await store.diagnose()).findings.filter(({ problem }) => problem.includes("casemem_"))).toEqual(
      [],
    );
  });
});
