package dev.cistern.cli.store;

import static java.util.Comparator.comparing;

import dev.cistern.cli.admin.Output;
import dev.cistern.cli.admin.Table;
import dev.cistern.console.view.Sizes;
import dev.cistern.core.segment.SegmentBytes;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern inspect}. */
@Command(name = "inspect", description = "Describes a segment, and checks every block in it.")
public final class InspectCommand implements Callable<Integer> {
  @Mixin StoreOptions stores = new StoreOptions();
  @Mixin Output output = new Output();

  @ArgGroup(multiplicity = "1")
  Source source = new Source();

  static final class Source {
    @Parameters(paramLabel = "FILE", description = "A segment on a disk.")
    @Nullable Path file;

    @Option(
        names = "--key",
        paramLabel = "KEY",
        description = "A segment in the store. A key that ends in / lists what lies under it.")
    String key = "";
  }

  private record Listed(String key, long bytes) {}

  @Override
  public Integer call() throws IOException {
    if (source.file != null) {
      inspectFile(source.file);
      return ExitCode.OK;
    }
    try (Store store = stores.open()) {
      inspectKey(store, source.key);
    } catch (IllegalArgumentException e) {
      throw new SettingException("Invalid value for --key: " + e.getMessage(), e);
    }
    return ExitCode.OK;
  }

  private void inspectFile(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new SettingException(path + " is not a file. For an object in a store, use --key.");
    }
    try (FileChannel file = FileChannel.open(path)) {
      report(path.toString(), (offset, into) -> fill(file, offset, into), file.size());
    }
  }

  private void inspectKey(Store store, String key) throws IOException {
    int name = key.lastIndexOf('/') + 1;
    if (name == 0) {
      throw new IllegalArgumentException("expected a key or a prefix, such as cistern/");
    }
    List<StoredObject> objects = store.list(key.substring(0, name));
    if (name == key.length()) {
      list(objects);
      return;
    }
    StoredObject object =
        objects.stream()
            .filter(listed -> listed.key().equals(key))
            .findAny()
            .orElseThrow(
                () -> new IOException("The store has no object " + key + ". Add / to list it."));
    report(key, (offset, into) -> store.read(key, offset, into), object.length());
  }

  private void list(List<StoredObject> objects) throws IOException {
    List<Listed> sorted =
        objects.stream()
            .map(object -> new Listed(object.key(), object.length()))
            .sorted(comparing(Listed::key))
            .toList();
    Table table = new Table("KEY", "SIZE");
    sorted.forEach(object -> table.add(object.key(), Sizes.text(object.bytes())));
    output.print(sorted, table.format());
  }

  private void report(String name, SegmentBytes bytes, long length) throws IOException {
    SegmentReport report;
    try {
      report = SegmentReport.read(bytes, length);
    } catch (EOFException e) {
      throw new IOException(name + " is not a whole segment: " + e.getMessage() + ".", e);
    }
    output.print(report, report.format());
    if (report.damage() != null) {
      throw new IOException(report.damage());
    }
  }

  private static void fill(FileChannel file, long offset, ByteBuffer into) throws IOException {
    file.position(offset);
    while (into.hasRemaining()) {
      if (file.read(into) < 0) {
        throw new EOFException("it ends early");
      }
    }
  }
}
