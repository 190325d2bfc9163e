/** A clock, a network and a store that one seed decides, for running real logic on one thread. */
@NullMarked
package dev.cistern.testkit.fakes;

import org.jspecify.annotations.NullMarked;
