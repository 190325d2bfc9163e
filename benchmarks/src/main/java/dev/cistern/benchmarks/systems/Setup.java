package dev.cistern.benchmarks.systems;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where a system keeps its files, and what the user adds to its servers' usual set-up. */
public record Setup(
    Path dir,
    List<String> workerOptions,
    Map<String, String> cisternSettings,
    Map<String, String> celebornSettings) {}
