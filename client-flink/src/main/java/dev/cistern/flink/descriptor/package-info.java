/** What the JobManager tells tasks about where an output lies. */
@NullMarked
package dev.cistern.flink.descriptor;

import org.jspecify.annotations.NullMarked;
