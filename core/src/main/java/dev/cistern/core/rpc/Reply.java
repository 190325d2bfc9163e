package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;

/** A response that has arrived. Whoever takes it releases the body. */
public record Reply<R extends MessageLite>(R message, ByteBuf body) {}
