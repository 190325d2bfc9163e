/** A whole cluster on one machine. */
@NullMarked
package dev.cistern.cli.local;

import org.jspecify.annotations.NullMarked;
