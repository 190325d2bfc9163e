/** The plug-in's entry point. */
@NullMarked
package dev.cistern.flink;

import org.jspecify.annotations.NullMarked;
