# Set the variables in a file named .env beside this one. See docs/production.md#containers.
name: kildesok

x-kildesok: &kildesok
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://kildesok:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@postgresql/kildesok
    OPENSEARCH_URL: http://opensearch:9200
    CELERY_BROKER_URL: redis://:${VALKEY_PASSWORD:?make one with openssl rand -hex 32}@valkey:6379/0
    KILDESOK_SECRET_KEY: ${KILDESOK_SECRET_KEY:?make one with openssl rand -hex 32}
    KILDESOK_BASE_URL: ${KILDESOK_BASE_URL:-http://127.0.0.1:8000}
  env_file:
    - { path: .env, required: false }
  networks: [default, services]
  depends_on:
    postgresql: { condition: service_healthy }
    opensearch: { condition: service_healthy }
    valkey: { condition: service_healthy }

services:
  # Each has a home of its own, as a home runs one supervisor. They share the folders that hold images.
  web:
    <<: *kildesok
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    volumes:
      - web:/var/lib/kildesok
      - &scans scans:/var/lib/kildesok/scans
      - &uploads uploads:/var/lib/kildesok/uploads
      - &unpacked unpacked:/var/lib/kildesok/unpacked
      - &cache cache:/var/cache/kildesok
      - &originals ${ORIGINALS:?name the folder with the files to load}:/originals:ro
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      timeout: 15s
      start_period: 10m

  worker:
    <<: *kildesok
    command: [worker]
    volumes: ["worker:/var/lib/kildesok", *scans, *uploads, *unpacked, *cache, *originals]

  postgresql:
    image: postgres:18
    restart: unless-stopped
    # Statements hold readers' words, so a failed one is not logged.
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, jit=off, -c, log_min_error_statement=panic]
    shm_size: 512mb
    environment:
      POSTGRES_USER: kildesok
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=icu --icu-locale=nb
    volumes: ["postgresql:/var/lib/postgresql"]
    networks: [services]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kildesok]
      interval: 5s
      start_period: 2m

  # It has no password, and no published port: only the containers in this file can reach it.
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      action.auto_create_index: "false"
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms${KILDESOK_OPENSEARCH_HEAP:-1g} -Xmx${KILDESOK_OPENSEARCH_HEAP:-1g}
    ulimits:
      nofile: 65536
    volumes: ["opensearch:/usr/share/opensearch/data"]
    networks: [services]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=4s"]
      interval: 5s
      start_period: 5m

  # It keeps nothing on disk: PostgreSQL knows what work is outstanding.
  valkey:
    image: valkey/valkey:9.1
    restart: unless-stopped
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?}"]
    environment:
      VALKEY_PASSWORD: ${VALKEY_PASSWORD:?}
    networks: [services]
    healthcheck:
      test: [CMD-SHELL, 'valkey-cli --no-auth-warning -a "$$VALKEY_PASSWORD" ping | grep -q PONG']
      interval: 5s

networks:
  services:
    internal: true

volumes:
  web:
  worker:
  scans:
  uploads:
  unpacked:
  cache:
  postgresql:
  opensearch:
