/** The classes that Spark loads by name: the shuffle manager and its storage plug-in. */
@NullMarked
package dev.cistern.spark;

import org.jspecify.annotations.NullMarked;
