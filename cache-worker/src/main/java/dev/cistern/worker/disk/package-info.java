/** Disks, their health and space, and the segment files on them. */
@NullMarked
package dev.cistern.worker.disk;

import org.jspecify.annotations.NullMarked;
