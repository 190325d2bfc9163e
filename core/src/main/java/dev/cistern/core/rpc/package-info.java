/** The calls that processes make to each other, whatever carries them. */
@NullMarked
package dev.cistern.core.rpc;

import org.jspecify.annotations.NullMarked;
