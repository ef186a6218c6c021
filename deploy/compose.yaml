name: belfry

services:
  shard:
    image: belfry
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        BASE_IMAGE: ${BASE_IMAGE:-debian:12-slim}
    ports:
      # Both have TLS and need an access token. To let other machines in, set PUBLISH_ON=0.0.0.0.
      - ${PUBLISH_ON:-127.0.0.1}:7420:7420
      - ${PUBLISH_ON:-127.0.0.1}:7421:7421
      # Port 7422, with metrics and probes, needs no token, and is for other containers only.
    environment:
      # The host names by which clients reach it, with commas between. They go in the certificate.
      BELFRY_ALLOW_HOST: ${HOST_NAMES:-shard}
    volumes:
      - data:/data
      # For a world of your own, mount its folder and set BELFRY_WORLD to /world:
      # - ./my-town:/world:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
