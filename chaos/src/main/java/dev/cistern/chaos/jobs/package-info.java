/** The Spark jobs that faults are aimed at. */
@NullMarked
package dev.cistern.chaos.jobs;

import org.jspecify.annotations.NullMarked;
