/** From an attempt's records to acknowledged batches. */
@NullMarked
package dev.cistern.client.write;

import org.jspecify.annotations.NullMarked;
