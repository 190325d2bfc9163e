/** The demo, which alone among the commands needs Spark. */
@NullMarked
package dev.cistern.examples;

import org.jspecify.annotations.NullMarked;
