package dev.cistern.worker.runtime;

import dev.cistern.core.rpc.Network;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.time.Scheduler;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * All that the worker's logic has of the outside world.
 *
 * @param background seals, disk probes and work on the store; must find a thread for each at once
 * @param readers reads that need a disk; may queue them
 */
public record Platform(
    Scheduler scheduler,
    Executor background,
    Executor readers,
    Network network,
    Optional<StoreLayout> store,
    List<Path> directories) {}
