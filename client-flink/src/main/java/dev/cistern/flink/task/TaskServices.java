package dev.cistern.flink.task;

import dev.cistern.client.codec.Compressor;
import java.nio.file.Path;

/** What a TaskManager lends to one task's writers and gates. */
record TaskServices(
    Clients clients,
    MemoryBudget memory,
    Traffic traffic,
    Compressor compressor,
    Path tempFolder) {}
