package dev.cistern.flink.records;

import dev.cistern.client.codec.MalformedPayloadException;

/**
 * What a block's payload is a sequence of. In a writer's arena, a record starts with Flink's length
 * and so with a byte that is not negative; anything else starts with its part's tag.
 */
public enum Part {
  /** Whole records, each after its length, as Flink serializes them. */
  RECORDS(0),
  /** One serialized event. */
  EVENT(-1),
  /** Some bytes of a large record, of which more follow in the same partition. */
  PIECE(-2),
  LAST_PIECE(-3),
  /** In a broadcast, a subpartition's number and a record for that subpartition alone. */
  ADDRESSED(-4),
  /** Whole records of one length, as a {@link Packer} stores them. */
  PACKED(1);

  private static final Part[] ALL = values();

  final byte tag;

  Part(int tag) {
    this.tag = (byte) tag;
  }

  static Part of(byte tag) {
    for (Part part : ALL) {
      if (part.tag == tag) {
        return part;
      }
    }
    throw new MalformedPayloadException("a part has the unknown tag " + tag, null);
  }
}
