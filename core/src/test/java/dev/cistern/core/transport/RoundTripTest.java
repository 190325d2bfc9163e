package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.HOLD;
import static dev.cistern.core.transport.Loopback.failureOf;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.FileRegion;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class RoundTripTest extends LoopbackTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1023, 16_383, 16_384, 16_385, 1_000_003, 9 << 20})
  void aBodyComesBackUnchanged(int length) {
    ByteBuf body = net.body(length);
    int crc = Blocks.crc(Blocks.view(body), 0, length);

    Reply<Failure> reply = resultOf(net.client.send(net.address, ECHO, text("hello"), body));

    assertThat(reply.message()).isEqualTo(text("hello"));
    assertThat(reply.body().readableBytes()).isEqualTo(length);
    assertThat(Blocks.crc(Blocks.view(reply.body()), 0, length)).isEqualTo(crc);
    reply.body().release();
  }

  @Test
  void pipelinedCallsKeepTheirOrderAndTheirBodies() {
    Random random = new Random(1);
    List<CompletableFuture<Boolean>> calls = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      byte[] sent = new byte[random.nextInt(1 << random.nextInt(19))];
      random.nextBytes(sent);
      calls.add(
          net.client
              .send(net.address, ECHO, text("" + i), Unpooled.wrappedBuffer(sent))
              .thenApply(reply -> Arrays.equals(take(reply), sent)));
    }
    assertThat(calls).allMatch(Loopback::resultOf);
    assertThat(List.copyOf(net.echoed))
        .isEqualTo(IntStream.range(0, 2000).mapToObj(String::valueOf).toList());
  }

  @Test
  void fileRegionsAndBuffersArriveAsOneBody(@TempDir Path dir) throws Exception {
    byte[] bytes = new byte[12 << 20];
    new Random(1).nextBytes(bytes);
    File file = Files.write(dir.resolve("segment"), bytes).toFile();
    FileRegion tail = new DefaultFileRegion(file, 5000, bytes.length - 5000);
    Body body =
        new Body()
            .add(new DefaultFileRegion(file, 0, 100))
            .add(Unpooled.wrappedBuffer(bytes, 100, 4900))
            .add(tail);

    CompletableFuture<Reply<Failure>> call =
        net.client.send(net.address, HOLD, text(""), Unpooled.EMPTY_BUFFER);
    net.nextHeld().complete(new Answer<>(text(""), body));

    assertThat(Arrays.mismatch(take(resultOf(call)), bytes)).isEqualTo(-1);
    await().until(() -> tail.refCnt() == 0);
  }

  @Test
  void aFileShorterThanItsRegionFailsTheCall(@TempDir Path dir) throws Exception {
    File file = Files.write(dir.resolve("segment"), new byte[100]).toFile();
    CompletableFuture<Failure> call = net.client.call(net.address, HOLD, text(""));
    net.nextHeld()
        .complete(new Answer<>(text(""), new Body().add(new DefaultFileRegion(file, 0, 200))));

    failureOf(call, ErrorCode.UNREACHABLE);
    net.assertServes();
  }

  @Test
  void aSlowCallHoldsUpNoOtherAndItsFailureKeepsItsCode() throws Exception {
    CompletableFuture<Failure> slow = net.client.call(net.address, HOLD, text(""));
    net.assertServes();
    net.nextHeld().completeExceptionally(new CisternException(ErrorCode.MISSING, "not here"));

    assertThat(failureOf(slow, ErrorCode.MISSING)).hasMessage("not here");
  }

  @Test
  void callsPastTheLimitOfOpenOnesWaitTheirTurn() throws Exception {
    List<CompletableFuture<Failure>> calls =
        Stream.generate(() -> net.client.call(net.address, HOLD, text(""))).limit(1500).toList();
    await().during(Duration.ofMillis(100)).until(() -> net.heldCalls() == 1024);
    for (int i = 0; i < calls.size(); i++) {
      net.nextHeld().complete(Answer.of(text("" + i)));
      assertThat(resultOf(calls.get(i))).isEqualTo(text("" + i));
    }
  }

  @Test
  void anUnknownCallIsInvalid() {
    failureOf(
        net.client.call(
            net.address, Loopback.rpc(99, Duration.ofMinutes(1)), text(""), net.body(10)),
        ErrorCode.INVALID);
  }

  @Test
  void anOversizedRequestOrResponseFailsAlone() throws Exception {
    CompletableFuture<Failure> bystander = net.client.call(net.address, HOLD, text(""));
    CompletableFuture<Answer<Failure>> bystandersAnswer = net.nextHeld();

    failureOf(net.push("x".repeat(FrameReader.MAX_REQUEST_BYTES), 10), ErrorCode.INVALID);
    CompletableFuture<Failure> call = net.client.call(net.address, HOLD, text(""));
    net.nextHeld()
        .complete(
            new Answer<>(
                text("x".repeat(FrameReader.MAX_RESPONSE_BYTES)), new Body().add(net.body(10))));
    failureOf(call, ErrorCode.INVALID);

    bystandersAnswer.complete(Answer.of(text("fine")));
    assertThat(resultOf(bystander)).isEqualTo(text("fine"));
  }

  private static byte[] take(Reply<?> reply) {
    byte[] bytes = ByteBufUtil.getBytes(reply.body());
    reply.body().release();
    return bytes;
  }
}
