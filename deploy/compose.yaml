# Needs NATS_PASSWORD and REDIS_PASSWORD, in the environment or in a file .env beside this one.
name: protosift

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-server: &server
  <<: *confined
  entrypoint: [sh, /etc/protosift/start.sh]

x-protosift: &protosift
  <<: *confined
  image: protosift
  pull_policy: never
  depends_on: [nats, redis]
  environment:
    PROTOSIFT_NATS: nats://protosift:${NATS_PASSWORD:?make one with openssl rand -hex 24}@nats
    PROTOSIFT_REDIS: redis://protosift:${REDIS_PASSWORD:?make one with openssl rand -hex 24}@redis

services:
  nats:
    <<: *server
    image: nats:2.10-alpine
    command: [nats]
    user: "1000:1000"
    environment:
      LISTEN_ADDRESS: 0.0.0.0
      NATS_PASSWORD: ${NATS_PASSWORD}
    # The queue is disposable, so it needs no volume.
    working_dir: /tmp
    volumes: [./servers:/etc/protosift:ro]
    ports: ["${PUBLISH_ADDRESS:-127.0.0.1}:4222:4222"]

  redis:
    <<: *server
    image: redis:7.2-alpine
    command: [redis]
    user: redis
    environment:
      LISTEN_ADDRESS: 0.0.0.0
      REDIS_PASSWORD: ${REDIS_PASSWORD}
      REDIS_MAXMEMORY: ${REDIS_MAXMEMORY:-}
    working_dir: /data
    volumes: [./servers:/etc/protosift:ro, results:/data]
    ports: ["${PUBLISH_ADDRESS:-127.0.0.1}:6379:6379"]

  serve:
    <<: *protosift
    command: [serve, --host, 0.0.0.0]
    # The dashboard has no password, so it is never published beyond loopback.
    ports: ["127.0.0.1:7070:7070"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7070/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  worker:
    <<: *protosift
    command: [worker, --threads, "${WORKER_THREADS:-2}", --grace, "20"]
    stop_grace_period: 30s

volumes:
  results:
