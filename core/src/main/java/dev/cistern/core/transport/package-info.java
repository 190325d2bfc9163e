/** Authenticated, framed connections on Netty. */
@NullMarked
package dev.cistern.core.transport;

import org.jspecify.annotations.NullMarked;
