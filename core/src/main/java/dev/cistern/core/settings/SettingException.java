package dev.cistern.core.settings;

/** A mistake that the user can fix. The message names the cause and the setting, and is enough. */
public final class SettingException extends RuntimeException {
  public SettingException(String message) {
    super(message);
  }

  public SettingException(String message, Throwable cause) {
    super(message, cause);
  }
}
