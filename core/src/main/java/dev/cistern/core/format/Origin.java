package dev.cistern.core.format;

/** Who writes a block: the shuffle's {@link Blocks#salt salt}, the producer and its attempt. */
public record Origin(int salt, int producer, long attempt) {}
