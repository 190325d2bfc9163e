/** Settings from the configuration file, the environment and the command line. */
@NullMarked
package dev.cistern.cli.config;

import org.jspecify.annotations.NullMarked;
