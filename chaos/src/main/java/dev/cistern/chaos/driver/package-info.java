/** A Spark JVM that runs the jobs sent to it. */
@NullMarked
package dev.cistern.chaos.driver;

import org.jspecify.annotations.NullMarked;
