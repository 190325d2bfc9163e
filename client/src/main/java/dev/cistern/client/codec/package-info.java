/** How engines turn records into block payloads. */
@NullMarked
package dev.cistern.client.codec;

import org.jspecify.annotations.NullMarked;
