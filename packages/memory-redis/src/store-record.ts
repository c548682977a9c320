import type { StoreRecord } from "@casemem/core";
import { changeMarker, isCurrent, type Marker, readMarker } from "./marker.js";
import { migrate } from "./migrate.js";
import type { Server } from "./server.js";

export async function readStoreRecord(server: Server): Promise<StoreRecord> {
  const { id, values } = (await readMarker(server)) ?? {};
  return { ...(id && { id }), ...values };
}

export async function swapStoreValue(
  server: Server,
  name: string,
  found: string | undefined,
  value: string,
): Promise<boolean> {
  // A flush or an earlier backup may have taken the marker from under the open store.
  if (!isCurrent(await readMarker(server))) await migrate(server);
  let swapped: Marker | undefined;
  await changeMarker(server, (marker) => {
    const isAsFound = marker !== undefined && marker.values?.[name] === found;
    swapped = isAsFound ? { ...marker, values: { ...marker.values, [name]: value } } : undefined;
    return swapped ?? marker;
  });
  return swapped !== undefined;
}
