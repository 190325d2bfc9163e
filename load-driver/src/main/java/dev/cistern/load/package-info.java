/** Measures one worker with no engine, beside a plain copy between a socket and a file. */
@NullMarked
package dev.cistern.load;

import org.jspecify.annotations.NullMarked;
