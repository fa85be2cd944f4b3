# The full image has a compiler, for platforms on which better-sqlite3 has no binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
# Installing also builds, through the `prepare` script.
RUN npm ci --include=dev && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN chmod +x dist/bin/godwit.cjs \
    && ln -s /app/dist/bin/godwit.cjs /usr/local/bin/godwit \
    && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production GODWIT_DB=/data/godwit.db GODWIT_HOST=0.0.0.0 GODWIT_PORT=8080
USER node
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.GODWIT_PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["godwit"]
CMD ["serve"]
