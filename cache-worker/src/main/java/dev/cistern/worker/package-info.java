/** The cache worker: its settings, its process, and the calls that it answers. */
@NullMarked
package dev.cistern.worker;

import org.jspecify.annotations.NullMarked;
