/** The shuffle systems that are compared, and how each is started. */
@NullMarked
package dev.cistern.benchmarks.systems;

import org.jspecify.annotations.NullMarked;
