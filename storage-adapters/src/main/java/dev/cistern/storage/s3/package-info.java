/** The store on S3 and services compatible with it. */
@NullMarked
package dev.cistern.storage.s3;

import org.jspecify.annotations.NullMarked;
