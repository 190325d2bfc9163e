/** The long-lived Spark JVM of one system, and the messages that steer it. */
@NullMarked
package dev.cistern.benchmarks.driver;

import org.jspecify.annotations.NullMarked;
