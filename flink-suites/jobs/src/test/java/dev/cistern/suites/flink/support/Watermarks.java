package dev.cistern.suites.flink.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Operators for both ends of an exchange. Flink's own make no watermarks in batch mode. */
public final class Watermarks {
  private Watermarks() {}

  /** Takes a row's number for its time. */
  public static final class Emitter extends AbstractStreamOperator<Row>
      implements OneInputStreamOperator<Row, Row> {
    @Override
    public void processElement(StreamRecord<Row> record) {
      output.collect(record);
      if (record.getValue().number % 500 == 0) {
        output.emitWatermark(new Watermark(record.getValue().number));
      }
    }
  }

  /** Fails on a late row, and if watermarks did not come. */
  public static final class Checker extends AbstractStreamOperator<Row>
      implements OneInputStreamOperator<Row, Row> {
    private long time = -1;
    private int watermarks;

    @Override
    public void processElement(StreamRecord<Row> record) {
      assertThat(record.getValue().number).isGreaterThan(time);
      output.collect(record);
    }

    @Override
    public void processWatermark(Watermark watermark) {
      time = watermark.getTimestamp();
      watermarks++;
    }

    @Override
    public void finish() {
      assertThat(watermarks).isGreaterThan(1);
      assertThat(time).isEqualTo(Long.MAX_VALUE);
    }
  }
}
