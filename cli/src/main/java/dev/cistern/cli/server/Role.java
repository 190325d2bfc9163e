package dev.cistern.cli.server;

import dev.cistern.cli.config.KnownSettings;
import dev.cistern.cli.config.Sources;
import dev.cistern.core.settings.Settings;
import dev.cistern.worker.WorkerConfig;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** The two kinds of server, and the JVM that each needs. */
public enum Role {
  COORDINATOR,
  WORKER;

  /** Direct memory beside the worker's buffers, for sockets, file reads and store clients. */
  private static final long DIRECT_HEADROOM_MIB = 256;

  /** The subcommand's name, which also starts the role's keys. */
  public String command() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The user's own options, as in {@code CISTERN_WORKER_OPTS}, come last and so win. */
  public List<String> jvmOptions(Settings settings, Map<String, String> environment) {
    List<String> options =
        new ArrayList<>(
            switch (this) {
              // Off the data path: a quick start is worth more than optimised code.
              case COORDINATOR ->
                  List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
              // The data is off the heap, so pauses are short, and a concurrent collector's
              // threads and barriers would only take cores from the network.
              case WORKER ->
                  List.of(
                      "-Xmx" + mebibytes(settings.get(KnownSettings.WORKER_HEAP)) + "m",
                      "-XX:MaxDirectMemorySize="
                          + (mebibytes(settings.get(WorkerConfig.MEMORY)) + DIRECT_HEADROOM_MIB)
                          + "m",
                      "-XX:+UseParallelGC",
                      "-Dio.netty.leakDetection.level=disabled");
            });
    options.add("-XX:+ExitOnOutOfMemoryError");
    String extra = environment.getOrDefault(Sources.variable(command() + ".opts"), "");
    Collections.addAll(options, StringUtils.split(extra));
    return options;
  }

  private static long mebibytes(long bytes) {
    return bytes >> 20;
  }
}
