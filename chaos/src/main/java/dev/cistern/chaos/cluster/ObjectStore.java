package dev.cistern.chaos.cluster;

import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.core.store.Stores;
import dev.cistern.testkit.Minio;
import dev.cistern.worker.disk.FileName;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** MinIO, and a client that reaches its objects behind the cluster's back. */
public final class ObjectStore implements Machine, Closeable {
  private final Minio minio;
  private final Store client;
  private volatile boolean down;
  private volatile boolean paused;

  ObjectStore(Path folder) throws IOException {
    minio = Minio.start(folder);
    client = Stores.open(Settings.of(minio.settings())).orElseThrow();
  }

  Map<String, String> settings() {
    return minio.settings();
  }

  public Store client() {
    return client;
  }

  public List<StoredObject> segments() throws IOException {
    return client.list(Cluster.NAME + "/");
  }

  /** The object that holds the same segment as a worker's file. */
  public StoredObject copyOf(Path file) throws IOException {
    FileName name = FileName.parse(file.getFileName().toString()).orElseThrow();
    String key = new StoreLayout(client, Cluster.NAME).key(name.slot(), name.interval());
    return segments().stream()
        .filter(object -> object.key().equals(key))
        .findAny()
        .orElseThrow(() -> new IOException("The store has no copy of " + file));
  }

  public void delete(StoredObject object) throws IOException {
    client.delete(List.of(object.key()));
  }

  @Override
  public void start() throws IOException {
    if (down) {
      minio.restart();
      down = false;
    } else if (paused) {
      minio.resume();
    }
    paused = false;
  }

  @Override
  public void kill() {
    down = true;
    minio.kill();
  }

  @Override
  public void terminate() throws IOException {
    down = true;
    minio.terminate();
  }

  @Override
  public void pause() throws IOException {
    minio.pause();
    paused = true;
  }

  @Override
  public void resume() throws IOException {
    start();
  }

  @Override
  public void close() throws IOException {
    minio.close();
    client.close();
  }

  @Override
  public String toString() {
    return "store";
  }
}
