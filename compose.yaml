# The server, on Postgres. docs/deploying.md says how to make the four secrets that this file needs.
name: casemem

x-postgres: &postgres
  image: postgres:18
  restart: unless-stopped
  healthcheck:
    # Over TCP, since the server that first fills the volume listens only on a socket.
    test: [CMD, pg_isready, --host, 127.0.0.1, --username, casemem]
    interval: 5s
    start_period: 1m

services:
  casemem:
    build: .
    restart: unless-stopped
    environment:
      CASEMEM_URL: postgres://casemem:${DATA_PASSWORD:?see docs/deploying.md}@data/casemem
      CASEMEM_LEDGER: postgres://casemem:${LEDGER_PASSWORD:?see docs/deploying.md}@ledger/casemem
      CASEMEM_LEDGER_KEY: ${CASEMEM_LEDGER_KEY:?see docs/deploying.md}
      CASEMEM_SERVER_SECRET: ${CASEMEM_SERVER_SECRET:?see docs/deploying.md}
    # The server speaks plain HTTP, so only this machine may reach it.
    ports: ["127.0.0.1:7433:7433"]
    depends_on:
      data: { condition: service_healthy }
      ledger: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - "fetch('http://127.0.0.1:7433/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
      interval: 10s
      start_period: 1m
    # Requests under way get 20 seconds.
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  data:
    <<: *postgres
    environment:
      POSTGRES_USER: casemem
      POSTGRES_PASSWORD: ${DATA_PASSWORD:?see docs/deploying.md}
    volumes: ["data:/var/lib/postgresql"]

  # A server of its own, so that restoring the data does not also undo the record of erasures.
  ledger:
    <<: *postgres
    environment:
      POSTGRES_USER: casemem
      POSTGRES_PASSWORD: ${LEDGER_PASSWORD:?see docs/deploying.md}
    volumes: ["ledger:/var/lib/postgresql"]

volumes:
  data:
  ledger:
