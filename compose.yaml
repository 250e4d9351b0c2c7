# Settings and passwords come from .env, beside this file: see docs/operating.md.
name: cq

x-server: &server
  build: .
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: .env, required: false}]
  environment:
    CQ_BASE_URL: ${CQ_BASE_URL:-http://localhost:8000}
    CQ_SECRET_KEY: ${CQ_SECRET_KEY:?set it in .env}
    CQ_LOG_LEVEL: ${CQ_LOG_LEVEL:-info}
    # A proxy on the host arrives from this network's gateway.
    CQ_TRUSTED_PROXIES: ${CQ_TRUSTED_PROXIES:-172.30.71.0/24}
    DATABASE_URL: postgres://cq:${POSTGRES_PASSWORD:?set it in .env}@postgres/cq
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  logging: &logging
    driver: local  # it rotates

services:
  web:
    <<: *server
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *server
    command: [cq-server, worker]
    healthcheck: {disable: true}  # the web's /readyz reports late jobs

  beat:
    <<: *server
    command: [cq-server, beat]
    healthcheck: {disable: true}

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    shm_size: 256mb
    # A failed statement's text can hold a query or a unit, so it stays out of the log.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: cq
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cq]
      interval: 5s
      start_period: 60s
    logging: *logging

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    # It only wakes the workers, so it keeps nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    logging: *logging

networks:
  default:
    ipam:
      config: [{subnet: 172.30.71.0/24}]

volumes:
  postgres:
