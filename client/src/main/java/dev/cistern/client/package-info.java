/** What an engine calls: an application on the driver, and a client on each executor. */
@NullMarked
package dev.cistern.client;

import org.jspecify.annotations.NullMarked;
