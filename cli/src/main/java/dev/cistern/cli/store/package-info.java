/** The commands that work on a store or a disk, and need no server. */
@NullMarked
package dev.cistern.cli.store;

import org.jspecify.annotations.NullMarked;
