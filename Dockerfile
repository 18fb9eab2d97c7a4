FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build

# Debian rather than Alpine: the folder lock's addon is built for glibc.
FROM node:22-bookworm-slim
COPY --from=build /source/package.json /source/LICENSE /opt/hstar/
COPY --from=build /source/dist /opt/hstar/dist
COPY --from=build /source/examples /opt/hstar/examples
COPY --from=build /source/prisma/migrations /opt/hstar/prisma/migrations
RUN ln -s /opt/hstar/dist/cli.js /usr/local/bin/hstar && install -d -o node -g node /data
ENV NODE_ENV=production
USER node
WORKDIR /data
EXPOSE 7420
ENTRYPOINT ["hstar"]
CMD ["serve", "--host", "0.0.0.0"]
