/** The store on a local or shared file system. */
@NullMarked
package dev.cistern.storage.file;

import org.jspecify.annotations.NullMarked;
