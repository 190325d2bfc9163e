/** The HTTP port: who may use it, the REST API and the web page. */
@NullMarked
package dev.cistern.console.http;

import org.jspecify.annotations.NullMarked;
