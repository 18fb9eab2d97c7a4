# A cluster on one machine, with the API at http://127.0.0.1:7420:
#
#   for name in HSTAR_TOKEN POSTGRES_PASSWORD REDIS_PASSWORD; do echo "$name=$(openssl rand -hex 24)"; done > .env
#   docker compose up --build --detach --scale worker=2
name: hstar

x-hstar: &hstar
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-servers: &servers
  DATABASE_URL: postgresql://hstar:${POSTGRES_PASSWORD:?set it in .env to letters and digits}@postgres:5432/hstar
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env to letters and digits}@redis:6379

x-checks: &checks
  interval: 5s
  timeout: 5s
  retries: 12

services:
  api:
    <<: *hstar
    command: [serve, --host, 0.0.0.0]
    environment:
      <<: *servers
      HSTAR_TOKEN: ${HSTAR_TOKEN:?set it in .env to a long random string}
    ports: ["127.0.0.1:${HSTAR_PORT:-7420}:7420"]
    healthcheck:
      <<: *checks
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]

  worker:
    <<: *hstar
    command: [worker]
    environment:
      <<: *servers
      HSTAR_HEARTBEAT_FILE: heartbeat
    stop_grace_period: 15s
    healthcheck:
      <<: *checks
      test: [CMD, node, -e, "process.exit(Date.now() - fs.statSync('heartbeat').mtimeMs < 15000 ? 0 : 1)"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: hstar
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to letters and digits}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *checks
      # Over TCP: while it first sets up its folder, Postgres answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hstar]

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [redis:/data]
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, ping]

volumes:
  postgres:
  redis:
