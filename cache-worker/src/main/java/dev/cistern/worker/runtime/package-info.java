/** The clock, threads and limits that the worker's logic is given. */
@NullMarked
package dev.cistern.worker.runtime;

import org.jspecify.annotations.NullMarked;
