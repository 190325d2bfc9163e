/** Everything that differs between the supported versions of Spark. */
@NullMarked
package dev.cistern.spark.shim;

import org.jspecify.annotations.NullMarked;
