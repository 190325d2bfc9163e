/** The commands that run a coordinator or a worker. */
@NullMarked
package dev.cistern.cli.server;

import org.jspecify.annotations.NullMarked;
