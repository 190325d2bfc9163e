/** Helpers for the names, ranges and errors that every module shares. */
@NullMarked
package dev.cistern.core.model;

import org.jspecify.annotations.NullMarked;
