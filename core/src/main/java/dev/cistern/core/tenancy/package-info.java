/** The names of tenants and users, and the tags by which they choose workers. */
@NullMarked
package dev.cistern.core.tenancy;

import org.jspecify.annotations.NullMarked;
