package dev.cistern.flink.task;

import dev.cistern.client.read.ReadSpec;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Range;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.descriptor.Layout;
import dev.cistern.flink.descriptor.Shuffle;
import java.util.ArrayList;
import java.util.List;

/** Neighbouring channels of a gate that one read can serve. Most gates are a single slice. */
record Slice(List<Channel> channels) {
  /** One producer's winning attempt, and the subpartitions that are wanted of it. */
  record Channel(int index, CisternDescriptor output, Range subpartitions) {
    int width() {
      return subpartitions.getEnd() - subpartitions.getStart();
    }

    Range partitions() {
      return output.shuffle().layout().partitions(output.producer(), subpartitions);
    }
  }

  static List<Slice> allOf(List<Channel> channels) {
    List<Slice> slices = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= channels.size(); end++) {
      if (end == channels.size() || !areReadTogether(channels.get(end - 1), channels.get(end))) {
        slices.add(new Slice(channels.subList(start, end)));
        start = end;
      }
    }
    return slices;
  }

  Shuffle shuffle() {
    return channels.get(0).output().shuffle();
  }

  Channel channelOf(int producer) {
    return channels.get(producer - channels.get(0).output().producer());
  }

  ReadSpec read() {
    Channel first = channels.get(0);
    Channel last = channels.get(channels.size() - 1);
    long[] winners = new long[last.output().producer() + 1];
    channels.forEach(channel -> winners[channel.output().producer()] = channel.output().attempt());
    return new ReadSpec(
        shuffle().id(),
        Ranges.of(first.partitions().getStart(), last.partitions().getEnd()),
        Ranges.of(first.output().producer(), winners.length),
        winners);
  }

  /** Whether a read from the one to the other takes in nothing that is not wanted. */
  private static boolean areReadTogether(Channel one, Channel next) {
    Shuffle shuffle = one.output().shuffle();
    if (!shuffle.equals(next.output().shuffle())
        || one.output().producer() + 1 != next.output().producer()) {
      return false;
    }
    Layout.Kind kind = shuffle.layout().kind();
    return switch (kind) {
      case ALL_TO_ALL -> one.subpartitions().equals(next.subpartitions());
      case POINTWISE ->
          one.subpartitions().getEnd() == one.output().subpartitions()
              && next.subpartitions().getStart() == 0;
      case BROADCAST -> true;
    };
  }
}
