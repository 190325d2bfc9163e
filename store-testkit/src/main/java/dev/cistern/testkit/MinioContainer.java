package dev.cistern.testkit;

import java.io.IOException;
import java.util.List;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** MinIO in Docker. Only this class needs Testcontainers. */
final class MinioContainer implements MinioServer {
  private static final String IMAGE = "quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z";
  private static final int PORT = 9000;

  private final GenericContainer<?> container = new GenericContainer<>(IMAGE);

  MinioContainer(int port) {
    container.setPortBindings(List.of(Processes.LOOPBACK + ":" + port + ":" + PORT));
    container.withEnv(Minio.ENVIRONMENT);
    container.withCreateContainerCmdModifier(create -> create.withEntrypoint("sh"));
    container.setCommand("-c", "mkdir -p /data/" + Minio.BUCKET + " && exec minio server /data");
  }

  static boolean dockerRuns() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  @Override
  public void start(Processes.Probe ready) throws IOException {
    if (container.getContainerId() == null) {
      container.start();
    } else {
      container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
    }
    Processes.poll("MinIO", ready);
  }

  @Override
  public void signal(String name) {
    container
        .getDockerClient()
        .killContainerCmd(container.getContainerId())
        .withSignal(name)
        .exec();
  }

  @Override
  public void kill() {
    if (container.isRunning()) {
      signal("KILL");
      container
          .getDockerClient()
          .waitContainerCmd(container.getContainerId())
          .start()
          .awaitStatusCode();
    }
  }

  @Override
  public void close() {
    container.stop();
  }
}
