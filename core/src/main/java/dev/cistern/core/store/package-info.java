/** The store interface that adapters and plug-ins implement. */
@NullMarked
package dev.cistern.core.store;

import org.jspecify.annotations.NullMarked;
