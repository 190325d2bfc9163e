/** The election, and the little state that outlives a leader. */
@NullMarked
package dev.cistern.coordinator.zookeeper;

import org.jspecify.annotations.NullMarked;
