# The package, running `shopdesk up`. Build it from the top of the project:
#   docker build -f deploy/Dockerfile -t shopdesk .

FROM debian:bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates make
COPY . /src
RUN make -C /src deb

FROM debian:bookworm-slim
COPY --from=build /src/build/shopdesk_*.deb /src/deploy/install-packages /tmp/
RUN /tmp/install-packages runtime \
    && apt-get install -y --no-install-recommends /tmp/shopdesk_*.deb \
    && rm -rf /tmp/* /var/lib/apt/lists/* \
    && useradd --uid 1000 shop \
    && install -d -o shop /data

# A Hugging Face Space runs as user 1000 and expects port 7860. The first start downloads the
# encoder's files into /data/cache.
USER 1000
ENV HOST=0.0.0.0 PORT=7860 STATE_DIR=/data/shopdesk XDG_CACHE_HOME=/data/cache
EXPOSE 7860
CMD ["shopdesk", "up"]
