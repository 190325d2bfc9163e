/** The store on HDFS. */
@NullMarked
package dev.cistern.storage.hdfs;

import org.jspecify.annotations.NullMarked;
