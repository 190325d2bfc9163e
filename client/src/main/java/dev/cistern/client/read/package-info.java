/** From a read plan to each winner's blocks, exactly once. */
@NullMarked
package dev.cistern.client.read;

import org.jspecify.annotations.NullMarked;
