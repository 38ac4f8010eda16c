# The context is a folder with one tarball from "npm pack":
#   npm pack --pack-destination deploy && docker build -t protosift deploy
FROM node:22-bookworm-slim

# tini passes a stop signal to the worker alone, and reaps what its child processes leave.
RUN apt-get update && apt-get install -y --no-install-recommends tini && rm -rf /var/lib/apt/lists/*

COPY protosift-*.tgz /tmp/package/
RUN set -- /tmp/package/*.tgz \
  && { [ $# -eq 1 ] || { echo "keep only one tarball in the context" >&2; exit 1; }; } \
  && npm install --global --ignore-scripts --cache /tmp/package/cache "$1" \
  && rm -rf /tmp/package

# The image's "node" user, by number so that Kubernetes can see that it is not root.
USER 1000:1000
WORKDIR /home/node
ENTRYPOINT ["tini", "--", "protosift"]
CMD ["worker"]
