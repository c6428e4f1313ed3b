# The production setup on one machine. docs/operations.md says how to start it.
name: anchorwatch

x-anchorwatch: &anchorwatch
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    DATABASE_URL: postgres://anchorwatch:${POSTGRES_PASSWORD:?put it in deploy/.env}@postgres/anchorwatch
    REDIS_URL: redis://redis:6379/0
    ANCHORWATCH_SECRET_KEY: ${ANCHORWATCH_SECRET_KEY:?put it in deploy/.env}
    ANCHORWATCH_PUBLIC_URL: ${ANCHORWATCH_PUBLIC_URL:-}
    ANCHORWATCH_ALLOWED_HOSTS: web
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *anchorwatch
    command: [serve, --bind, "0.0.0.0:8000"]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  worker:
    <<: *anchorwatch
    command: [worker]

  beat:
    <<: *anchorwatch
    command: [beat]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: anchorwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, anchorwatch]
      interval: 5s
      start_period: 1m

  # Nothing in Redis needs to outlast a restart.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  database:
