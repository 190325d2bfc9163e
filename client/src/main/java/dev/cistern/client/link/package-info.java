/** How a client process reaches workers, the store and its lifecycle manager. */
@NullMarked
package dev.cistern.client.link;

import org.jspecify.annotations.NullMarked;
