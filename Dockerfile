FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /sources
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Pdist package

FROM debian:13-slim
COPY --from=build /sources/target/dist/weir /opt/weir
RUN ln -s /opt/weir/weir /usr/local/bin/weir \
    && useradd --uid 10001 --no-create-home --home-dir /workspace weir \
    && install -d -o weir -g weir /workspace
USER 10001
WORKDIR /workspace
VOLUME /workspace
ENV WEIR_HOST=0.0.0.0 WEIR_PUBLIC_URL=http://localhost:8765
EXPOSE 8765
ENTRYPOINT ["weir"]
CMD ["serve"]
