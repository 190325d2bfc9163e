package dev.cistern.console.view;

import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.ApplicationStatus;
import dev.cistern.core.wire.Registration;

/** One running application. */
public record ApplicationView(
    String id,
    String name,
    String tenant,
    String user,
    String tags,
    int openShuffles,
    long cachedBytes,
    long storedBytes) {
  static ApplicationView of(ApplicationStatus status) {
    Registration registration = status.getRegistration();
    return new ApplicationView(
        Ids.text(registration.getApplication()),
        registration.getName(),
        registration.getTenant(),
        registration.getUser(),
        registration.getTags(),
        status.getUsage().getOpenShuffles(),
        status.getUsage().getCachedBytes(),
        status.getUsage().getStoredBytes());
  }
}
