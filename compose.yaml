# Untested: no container engine was available where this was written.
# POSTGRES_PASSWORD=letters-and-digits docker compose up --build
x-tablelog: &tablelog
  build: .
  restart: unless-stopped
  environment:
    TABLELOG_DATABASE_URL: postgresql://tablelog:${POSTGRES_PASSWORD:?Choose a password}@postgresql/tablelog
    TABLELOG_BROKER_URL: redis://redis:6379/0
    TABLELOG_LOG_LEVEL: info
    # Links and QR codes carry this address. The container's own would be of no use to a phone.
    TABLELOG_PUBLIC_URL: ${TABLELOG_PUBLIC_URL:-http://127.0.0.1:8000}
  # The signing keys and the videos are here, and every process needs the same ones.
  volumes: [keys:/data]
  depends_on:
    postgresql: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *tablelog
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
  worker:
    <<: *tablelog
    command: [worker]
  postgresql:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tablelog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tablelog]
      interval: 3s
  # It holds only nudges, so it needs no disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  keys:
  database:
