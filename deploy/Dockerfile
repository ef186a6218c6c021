# Build from the project's root:  docker build -f deploy/Dockerfile -t belfry .
# Any Debian 12 image will do as the base.
ARG BASE_IMAGE=debian:12-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN bash -ec 'source scripts/packages.sh; need_packages build'
COPY . .
# A compiler job needs up to 2 GB.
RUN jobs=$(awk -v cores="$(nproc)" '/MemTotal/ { fit = int($2 / 2097152) + 1; print (fit < cores ? fit : cores) }' /proc/meminfo) \
 && cmake -S . -B build -G Ninja -DBELFRY_TESTS=OFF -DBELFRY_INSTALL=OFF \
 && ninja -C build -j "$jobs" belfry \
 && strip build/belfry

# For the Compose profile `zones`: Debian's etcd, and the script that makes the secrets.
FROM ${BASE_IMAGE} AS etcd
RUN apt-get update \
 && apt-get install -y --no-install-recommends etcd-server openssl \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o 10001 -g 10001 /data /secrets /secrets/authorities /secrets/etcd \
      /secrets/shards
COPY deploy/make-secrets /usr/local/bin/
USER 10001:10001
CMD ["etcd"]

FROM ${BASE_IMAGE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates libcurl4 libgrpc++1.51 libjemalloc2 libjsoncpp25 libjwt0 \
      libprometheus-cpp-core1.0 libpolyclipping22 libpugixml1v5 libre2-9 librecast1 libspdlog1.10 \
      libsqlite3-0 libtinygltf2d libtinyobjloader2rc10 libutf8proc2 libzstd1 zlib1g \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin belfry \
 && install -d -o belfry -g belfry /data
COPY --from=build /src/build/belfry /usr/local/bin/belfry
COPY deploy/healthcheck /usr/local/bin/healthcheck
COPY worlds/bellwick /usr/share/belfry/bellwick
COPY worlds/dales /usr/share/belfry/dales

# Traffic to a published port does not arrive on the container's loopback, so the shard listens on
# all addresses: [::] is IPv4 too, and IPv4 alone on a host without IPv6. At its first start it makes
# a key and a certificate in the volume, and commands that are run in the container use them.
ENV BELFRY_WORLD=/usr/share/belfry/bellwick \
    BELFRY_DB=/data/belfry.db \
    BELFRY_LISTEN=[::]:7420 \
    BELFRY_HTTP=[::]:7421 \
    BELFRY_METRICS=[::]:7422 \
    BELFRY_KEYS=/data/keys \
    BELFRY_TLS_CERT=/data/tls/cert.pem \
    BELFRY_TLS_KEY=/data/tls/key.pem \
    BELFRY_CA=/data/tls/cert.pem \
    BELFRY_MAKE_SECRETS=true \
    SQLITE_TMPDIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 7420 7421 7422
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["healthcheck"]
ENTRYPOINT ["belfry"]
CMD ["serve"]
