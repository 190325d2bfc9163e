package dev.cistern.flink.task;

import dev.cistern.flink.task.Slice.Channel;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import org.apache.flink.runtime.event.AbstractEvent;
import org.apache.flink.runtime.io.PullingAsyncDataInput.EndOfDataStatus;
import org.apache.flink.runtime.io.network.api.EndOfData;
import org.apache.flink.runtime.io.network.api.EndOfPartitionEvent;
import org.apache.flink.runtime.io.network.api.StopMode;
import org.jspecify.annotations.Nullable;

/**
 * The two events that end each channel of a gate. Both are held back until the read is proved
 * complete, because a task that sorts its input never polls again after the last {@link EndOfData}.
 */
final class ChannelEnds {
  private final int[] endsOfData;
  private final BitSet stopped = new BitSet();
  private final BitSet finished = new BitSet();
  private final Queue<End> due = new ArrayDeque<>();
  private int withData;
  private int unfinished;

  record End(Channel channel, AbstractEvent event) {}

  ChannelEnds(int channels) {
    endsOfData = new int[channels];
    withData = channels;
    unfinished = channels;
  }

  /** Each of the channel's subpartitions brings a copy. */
  void hold(Channel channel, EndOfData event) {
    endsOfData[channel.index()]++;
    if (event.getStopMode() != StopMode.DRAIN) {
      stopped.set(channel.index());
    }
  }

  /** Makes the ends of these channels due. */
  void proved(List<Channel> channels) {
    for (Channel channel : channels) {
      int copies = endsOfData[channel.index()];
      if (copies == channel.width()) {
        StopMode mode = stopped.get(channel.index()) ? StopMode.NO_DRAIN : StopMode.DRAIN;
        due.add(new End(channel, new EndOfData(mode)));
      } else if (copies != 0) {
        // Producers of the DataSet API send none at all, and its readers would reject one.
        throw new IllegalStateException(
            "%d of %d subpartitions of %s ended"
                .formatted(copies, channel.width(), channel.output().id()));
      }
      due.add(new End(channel, EndOfPartitionEvent.INSTANCE));
    }
  }

  /** The next event that is due. The answers below take it in at once, as Flink expects. */
  @Nullable End poll() {
    End end = due.poll();
    if (end != null && end.event() instanceof EndOfData) {
      withData--;
    } else if (end != null) {
      finished.set(end.channel().index());
      unfinished--;
    }
    return end;
  }

  EndOfDataStatus status() {
    if (withData > 0) {
      return EndOfDataStatus.NOT_END_OF_DATA;
    }
    return stopped.isEmpty() ? EndOfDataStatus.DRAINED : EndOfDataStatus.STOPPED;
  }

  boolean isFinished(int channel) {
    return finished.get(channel);
  }

  boolean areAllFinished() {
    return unfinished == 0;
  }
}
