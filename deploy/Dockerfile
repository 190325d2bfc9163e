# The context is the folder of the tarball:
#   docker build -f deploy/Dockerfile -t cistern:0.1.0 distribution/target
FROM eclipse-temurin:17-jre

ADD cistern.tar.gz /opt/
RUN ln -s /opt/cistern/bin/cistern /usr/local/bin/cistern \
 && useradd --uid 9470 --no-create-home cistern \
 && install -d -o cistern /var/cache/cistern

# A container's loopback is of no use to anyone else.
ENV CISTERN_COORDINATOR_HOST=0.0.0.0 \
    CISTERN_WORKER_HOST=0.0.0.0 \
    CISTERN_WORKER_DIRS=/var/cache/cistern

USER 9470
EXPOSE 9470 9471 9480 9481
ENTRYPOINT ["cistern"]
CMD ["--help"]
