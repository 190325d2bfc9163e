/** Streaming applications with nothing of Cistern in them: only their settings name it. */
@NullMarked
package dev.cistern.examples.kafka;

import org.jspecify.annotations.NullMarked;
