# docker compose up --detach. The settings are described in docs/hosting.md.
services:
  dopascope:
    build: .
    ports:
      # Only this machine can connect, until DOPASCOPE_PUBLISH is 0.0.0.0:8050.
      - ${DOPASCOPE_PUBLISH:-127.0.0.1:8050}:8050
    environment:
      DOPASCOPE_WORKERS: ${DOPASCOPE_WORKERS:-3}
      DOPASCOPE_PATH_PREFIX: ${DOPASCOPE_PATH_PREFIX:-}
      DOPASCOPE_PRESETS: ${DOPASCOPE_PRESETS:-}
      DOPASCOPE_DECKS: ${DOPASCOPE_DECKS:-}
      DOPASCOPE_THEORIES: ${DOPASCOPE_THEORIES:-}
      DOPASCOPE_REDIS_URL: ${DOPASCOPE_REDIS_URL:-}
      DOPASCOPE_READ_AHEAD: ${DOPASCOPE_READ_AHEAD:-}
      DOPASCOPE_FRAME_ANCESTORS: ${DOPASCOPE_FRAME_ANCESTORS:-}
    # For your own presets, also set DOPASCOPE_PRESETS=/presets.toml. Decks and theories go likewise.
    # volumes:
    #   - ./presets.toml:/presets.toml:ro
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 3g
    restart: unless-stopped

  # Optional: DOPASCOPE_REDIS_URL=redis://redis docker compose --profile redis up --detach
  redis:
    image: redis:8-alpine
    profiles: [redis]
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped
