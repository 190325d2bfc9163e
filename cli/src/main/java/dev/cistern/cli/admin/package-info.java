/** The commands that look at a running cluster, or change it. */
@NullMarked
package dev.cistern.cli.admin;

import org.jspecify.annotations.NullMarked;
