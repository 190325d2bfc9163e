package dev.cistern.flink.descriptor;

import dev.cistern.client.ApplicationHandle;
import java.io.Serializable;

/** The shuffle that holds a Flink result. Its application never uses the id for another. */
public record Shuffle(ApplicationHandle application, int id, Layout layout)
    implements Serializable {}
