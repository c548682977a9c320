/** Where the server keeps its own records. It is nobody's tenant, so `listTenants` leaves it out. */
export const SERVER_TENANT = "casemem-server";
