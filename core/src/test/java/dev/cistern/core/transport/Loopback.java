package dev.cistern.core.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import io.netty.buffer.ByteBuf;
import java.net.BindException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A real server on loopback and its clients. Closing it checks that no buffer is still lent. */
final class Loopback implements AutoCloseable {
  static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
  static final Credential SERVER = Credential.server("the secret");
  static final ApplicationId APPLICATION = Ids.newApplication(new Random(1));

  /** Answers with the request and its body. Any message would do; this one carries text. */
  static final Rpc<Failure, Failure> ECHO = rpc(1, Duration.ofMinutes(1));

  /** Answered by the test, through {@link #nextHeld}. */
  static final Rpc<Failure, Failure> HOLD = rpc(2, Duration.ofMinutes(1));

  final BufferPool pool = new BufferPool(16 << 20);
  final NettyServer server;
  final Address address;
  final NettyNetwork client;
  final Queue<String> echoed = new ConcurrentLinkedQueue<>();
  volatile Admission admission = length -> CompletableFuture.completedFuture(pool.allocate(length));

  private final BlockingQueue<CompletableFuture<Answer<Failure>>> held =
      new LinkedBlockingQueue<>();
  private final List<NettyNetwork> clients = new ArrayList<>();

  private final Tls tls;

  Loopback() throws BindException {
    this(Tls.NONE);
  }

  Loopback(Tls tls) throws BindException {
    this.tls = tls;
    server = NettyServer.bind(HOST, 0, 1, tls);
    address = Addresses.of(HOST, server.port());
    Router router =
        new Router()
            .onData(ECHO, this::echo)
            .onData(HOLD, (request, body) -> hold())
            .on(
                WorkerRpcs.COMMIT,
                key -> CompletableFuture.completedFuture(Empty.getDefaultInstance()));
    server.serve(SERVER, router, length -> admission.admit(length));
    client = client(SERVER, NettyNetwork.DEFAULT_SILENCE_LIMIT);
  }

  static Rpc<Failure, Failure> rpc(int id, Duration timeout) {
    return new Rpc<>(id, Rpc.Lane.PUSH, timeout, Failure.parser(), Failure.parser(), null);
  }

  static Failure text(String text) {
    return Failure.newBuilder().setMessage(text).build();
  }

  static <T> T resultOf(CompletableFuture<T> call) {
    return call.orTimeout(1, TimeUnit.MINUTES).join();
  }

  static CisternException failureOf(CompletableFuture<?> call, ErrorCode expected) {
    Throwable thrown = catchThrowable(() -> resultOf(call));
    assertThat(thrown).cause().isInstanceOf(CisternException.class);
    CisternException failure = CisternException.of(thrown);
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(expected);
    return failure;
  }

  NettyNetwork client(Credential credential, Duration silenceLimit) {
    NettyNetwork network = new NettyNetwork(credential, pool, 1, silenceLimit, tls);
    clients.add(network);
    return network;
  }

  NettyNetwork client(Credential credential) {
    return client(credential, NettyNetwork.DEFAULT_SILENCE_LIMIT);
  }

  /** A pooled buffer of random bytes. */
  ByteBuf body(int length) {
    Random random = new Random(length);
    byte[] piece = new byte[Math.min(length, 100_003)];
    random.nextBytes(piece);
    ByteBuf body = pool.allocate(length);
    while (body.isWritable()) {
      body.writeBytes(piece, 0, Math.min(piece.length, body.writableBytes()));
    }
    return body;
  }

  CompletableFuture<Failure> push(String text, int length) {
    return client.call(address, ECHO, text(text), body(length));
  }

  void assertServes() {
    assertThat(resultOf(push("alive", 100)).getMessage()).isEqualTo("alive");
  }

  CompletableFuture<Answer<Failure>> nextHeld() throws InterruptedException {
    return Objects.requireNonNull(held.poll(1, TimeUnit.MINUTES), "No call arrived");
  }

  int heldCalls() {
    return held.size();
  }

  void awaitPoolUse(long bytes) {
    await()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(pool.used()).isEqualTo(bytes));
  }

  @Override
  public void close() {
    clients.forEach(NettyNetwork::close);
    server.close();
    awaitPoolUse(0);
    pool.close();
  }

  private CompletableFuture<Answer<Failure>> echo(Failure request, ByteBuf body) {
    echoed.add(request.getMessage());
    return CompletableFuture.completedFuture(new Answer<>(request, new Body().add(body.retain())));
  }

  private CompletableFuture<Answer<Failure>> hold() {
    CompletableFuture<Answer<Failure>> answer = new CompletableFuture<>();
    held.add(answer);
    return answer;
  }
}
