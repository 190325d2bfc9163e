/** The application's life on the driver: start, lost output and clean-up. */
@NullMarked
package dev.cistern.spark.driver;

import org.jspecify.annotations.NullMarked;
