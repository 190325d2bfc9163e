/** What all stores share: the checks on keys, contents and URIs. */
@NullMarked
package dev.cistern.storage;

import org.jspecify.annotations.NullMarked;
