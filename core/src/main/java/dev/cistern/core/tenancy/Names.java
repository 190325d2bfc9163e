package dev.cistern.core.tenancy;

import java.util.regex.Pattern;

/** What tenants and users may be called. Bad names throw {@link IllegalArgumentException}. */
public final class Names {
  /** The tenant of applications that start with the cluster's own secret. */
  public static final String DEFAULT_TENANT = "default";

  private static final Pattern TENANT = Pattern.compile("[A-Za-z0-9][\\w-]{0,62}");
  private static final Pattern USER = Pattern.compile("[^\\p{Cc}]{1,128}");

  private Names() {}

  public static String tenant(String name) {
    if (!TENANT.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a tenant's name is 1 to 63 letters, digits, dashes or underscores, and starts with a letter or digit");
    }
    return name;
  }

  public static String user(String name) {
    if (!USER.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a user's name is 1 to 128 characters, none of them a control character");
    }
    return name;
  }
}
