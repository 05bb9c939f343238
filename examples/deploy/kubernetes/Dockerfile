# Build it from the repository's root, after make build:
#   docker build -f examples/deploy/kubernetes/Dockerfile -t toolcanary .
# Neither built nor validated. The base must have a C library as new as that of the machine that ran make.
FROM debian:stable-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libstdc++6 && rm -rf /var/lib/apt/lists/*
COPY bin/toolcanary bin/toolcanary-worker /usr/local/bin/
USER 65532
ENV TOOLCANARY_CACHE=/cache
