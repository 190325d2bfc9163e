package dev.cistern.core.store;

import java.time.Instant;

/** One line of a listing. The key is whole, not relative to the listed prefix. */
public record StoredObject(String key, long length, Instant modified) {}
