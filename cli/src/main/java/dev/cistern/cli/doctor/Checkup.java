package dev.cistern.cli.doctor;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.SettingException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;

/** The findings of the checks so far. */
final class Checkup {
  static final String FAILED = "failed";

  private final List<Finding> findings = new ArrayList<>();

  /**
   * One check's outcome.
   *
   * @param result {@code ok}, {@code skipped} or {@code failed}
   * @param fix empty unless it failed and the detail does not say what to do
   */
  record Finding(String check, String result, String detail, String fix) {}

  interface Check {
    /** Says what it found, or throws. */
    String run() throws IOException;
  }

  /** Returns whether the check passed. */
  boolean run(String name, String fix, Check check) {
    try {
      findings.add(new Finding(name, "ok", check.run(), ""));
      return true;
    } catch (SettingException e) {
      fail(name, String.valueOf(e.getMessage()), "");
    } catch (IOException e) {
      // A file system's message can be the bare path.
      fail(name, e instanceof FileSystemException ? e.toString() : "" + e.getMessage(), fix);
    } catch (RuntimeException e) {
      fail(name, CisternException.of(e).getMessage(), fix);
    }
    return false;
  }

  void fail(String name, String detail, String fix) {
    findings.add(new Finding(name, FAILED, detail, fix));
  }

  void skip(String name, String reason) {
    findings.add(new Finding(name, "skipped", reason, ""));
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }
}
