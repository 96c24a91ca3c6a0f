# From the repository's root: docker build --file deploy/Dockerfile --tag rowcall .
ARG NODE=24

FROM node:${NODE}-bookworm AS build
WORKDIR /build
COPY . .
RUN npm ci && npm pack --ignore-scripts && tar -xzf rowcall-*.tgz && npm prune --omit=dev --ignore-scripts

FROM node:${NODE}-bookworm-slim
COPY --from=build /build/package /opt/rowcall
COPY --from=build /build/node_modules /opt/rowcall/node_modules
RUN chmod +x /opt/rowcall/dist/src/main.js \
 && ln -s /opt/rowcall/dist/src/main.js /usr/local/bin/rowcall \
 && install -d -o node -g node -m 700 /data
USER node
WORKDIR /data
EXPOSE 3000
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["rowcall"]
CMD ["serve"]
