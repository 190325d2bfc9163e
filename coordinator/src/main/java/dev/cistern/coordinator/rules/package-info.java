/**
 * What operators decide at run time: dynamic settings, workers' tags and modes, and tenants' keys.
 */
@NullMarked
package dev.cistern.coordinator.rules;

import org.jspecify.annotations.NullMarked;
