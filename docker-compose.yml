# Neo4j with GDS, and the API. docs/deployment.md says how to make .env, load and build.
name: pers

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env, as docs/deployment.md shows}
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_dbms_security_procedures_unrestricted: gds.*
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_post__connect__cmd: "param {aspect: null, lat: null, lon: null, place: null, user: null}"
      NEO4J_db_checkpoint_interval_time: 3m
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_logs_config: /pers/logs.xml
      NEO4J_server_logs_user_config: /pers/logs.xml
      NEO4J_server_memory_heap_max__size: ${GRAPH_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${GRAPH_PAGE_CACHE:-2g}
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
      - ./pers_graph/localdb/runtime/logs.xml:/pers/logs.xml:ro
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 5s
      start_period: 5m
    stop_grace_period: 2m
    restart: unless-stopped

  api: &pers
    build: .
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env, as docs/deployment.md shows}
      PERS_READ_KEY: ${PERS_READ_KEY:?set it in .env, as docs/deployment.md shows}
      PERS_WRITE_KEY: ${PERS_WRITE_KEY:-}
      PERS_ALLOWED_HOSTS: ${PERS_ALLOWED_HOSTS:-api}
      PERS_CORS_ORIGINS: ${PERS_CORS_ORIGINS:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - models:/var/lib/pers
      - downloads:/var/cache/pers
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    stop_grace_period: 15s
    restart: unless-stopped

  # It waits for the first `pers build`, and from then on keeps the served data current.
  updater:
    <<: *pers
    command: [update, --every, "${UPDATE_EVERY:-10m}"]
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env, as docs/deployment.md shows}
    ports: []
    healthcheck:
      disable: true

volumes:
  graph:
  models:
  downloads:
