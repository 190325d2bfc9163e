package dev.cistern.storage;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import java.io.EOFException;
import java.net.URI;

/** A store's URI and the name of the setting that gave it, for messages. */
public record Location(URI uri, String setting) {
  /**
   * Accepts a URI with a path and nothing after it.
   *
   * @param example a good URI to show if this one is not
   */
  public static Location of(URI uri, Settings settings, String example) {
    Location location = new Location(uri, settings.nameOf(Stores.STORE));
    if (uri.getRawAuthority() != null && uri.getRawAuthority().contains("@")) {
      throw new SettingException(
          "Invalid value for " + location.setting() + ": the URI must not hold credentials.");
    }
    if (uri.isOpaque() || uri.getRawQuery() != null || uri.getRawFragment() != null) {
      throw location.malformed(example);
    }
    return location;
  }

  public SettingException malformed(String example) {
    return new SettingException(
        "Invalid value '%s' for %s: expected a URI such as %s.".formatted(uri, setting, example));
  }

  public SettingException unusable(String reason) {
    return new SettingException("Cannot use " + this + ": " + reason + ".");
  }

  public SettingException unusable(String reason, Throwable cause) {
    SettingException unusable = unusable(reason);
    unusable.initCause(cause);
    return unusable;
  }

  public EOFException endsEarly(String key) {
    return new EOFException("The object " + key + " in " + this + " ends before the range does");
  }

  @Override
  public String toString() {
    return uri + " (" + setting + ")";
  }
}
