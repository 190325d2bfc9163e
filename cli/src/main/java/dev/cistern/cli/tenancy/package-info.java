/** The commands for dynamic settings, tags and tenants. */
@NullMarked
package dev.cistern.cli.tenancy;

import org.jspecify.annotations.NullMarked;
