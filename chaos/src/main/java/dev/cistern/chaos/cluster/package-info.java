/** Real servers on loopback, each a process that can be signalled. */
@NullMarked
package dev.cistern.chaos.cluster;

import org.jspecify.annotations.NullMarked;
