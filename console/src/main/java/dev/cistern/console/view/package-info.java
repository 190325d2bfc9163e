/** The cluster as the API and the commands show it. Field names are the JSON's. */
@NullMarked
package dev.cistern.console.view;

import org.jspecify.annotations.NullMarked;
