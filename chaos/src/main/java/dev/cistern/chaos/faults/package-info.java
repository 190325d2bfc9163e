/** The faults, their seeded schedule and their tally. */
@NullMarked
package dev.cistern.chaos.faults;

import org.jspecify.annotations.NullMarked;
