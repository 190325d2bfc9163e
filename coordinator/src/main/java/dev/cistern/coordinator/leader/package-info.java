/** What a leader decides during one term. Knows no ZooKeeper, thread or system clock. */
@NullMarked
package dev.cistern.coordinator.leader;

import org.jspecify.annotations.NullMarked;
