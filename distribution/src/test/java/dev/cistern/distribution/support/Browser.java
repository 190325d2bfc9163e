package dev.cistern.distribution.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Headless Chromium, which looks up no names and so reaches only loopback. */
public final class Browser {
  private Browser() {}

  /** Returns the document once its scripts have run. */
  public static String open(String url, Path dir, Path screenshot)
      throws IOException, InterruptedException {
    List<String> command =
        List.of(
            Programs.require("chromium"),
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--user-data-dir=" + Files.createTempDirectory(dir, "browser"),
            "--window-size=1280,900",
            "--hide-scrollbars",
            "--virtual-time-budget=2000",
            "--screenshot=" + screenshot.toAbsolutePath(),
            "--dump-dom");
    if (System.getProperty("user.name").equals("root")) {
      command = Programs.with(command, "--no-sandbox");
    }
    return Programs.run(Programs.with(command, url)).succeeded();
  }
}
