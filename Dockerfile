# The full image has a compiler, for platforms that have no prebuilt SQLite binary.
FROM node:24-bookworm AS build
WORKDIR /source
COPY . .
RUN node scripts/setup.mjs --command
# Keep the bundle, and only the packages that it loads, at the lockfile's versions.
RUN rm -rf node_modules packages migrations scripts \
  && npm pkg delete scripts \
  && npx --yes pnpm@10.34.9 install --frozen-lockfile --prod

FROM node:24-bookworm-slim
COPY --from=build /source /opt/casemem
RUN ln -s /opt/casemem/dist/casemem.js /usr/local/bin/casemem
# The image's user "node", by number, so that Kubernetes can tell that it is not root. It cannot write to the working
# folder, so a container with no settings fails, and does not keep memories where they would be lost with it.
USER 1000:1000
EXPOSE 7433
ENTRYPOINT ["casemem"]
CMD ["serve", "--host", "0.0.0.0"]
