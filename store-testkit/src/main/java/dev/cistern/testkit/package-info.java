/** The contract suite for stores, and real stores to test against. */
@NullMarked
package dev.cistern.testkit;

import org.jspecify.annotations.NullMarked;
