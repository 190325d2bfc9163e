/** The lifecycle manager: where a shuffle's slots are, and which attempts are whole. */
@NullMarked
package dev.cistern.client.lifecycle;

import org.jspecify.annotations.NullMarked;
