/** What each tenant holds on a worker, for quotas and for slowing the heaviest writer first. */
@NullMarked
package dev.cistern.worker.tenancy;

import org.jspecify.annotations.NullMarked;
