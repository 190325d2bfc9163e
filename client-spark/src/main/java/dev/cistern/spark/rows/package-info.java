/** Packs Spark SQL's rows column by column, as docs/row-encoding.md describes. */
@NullMarked
package dev.cistern.spark.rows;

import org.jspecify.annotations.NullMarked;
