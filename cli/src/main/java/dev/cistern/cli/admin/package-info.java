/** The commands that inspect a cluster and clean a store. */
@NullMarked
package dev.cistern.cli.admin;

import org.jspecify.annotations.NullMarked;
