package dev.cistern.cli.admin;

import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.console.HttpEndpoint;
import dev.cistern.console.http.Tokens;
import dev.cistern.console.http.Tokens.Right;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Credential;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cistern token}. */
@Command(name = "token", description = "Prints a token for the REST API, or the web page's link.")
public final class TokenCommand implements Callable<Integer> {
  private static final Setting<Duration> VALID = Setting.duration("--valid", "12h", "1s", "");

  @Mixin ConfigOptions config = new ConfigOptions();

  @Option(names = "--admin", description = "The token also allows changes.")
  boolean admin;

  @Option(names = "--link", description = "Prints the link to the first coordinator's web page.")
  boolean link;

  @Option(names = "--valid", paramLabel = "DURATION", description = "Default: 12h.")
  String valid = "";

  @Override
  public Integer call() {
    Settings settings = config.read();
    Tokens tokens =
        new Tokens(Credential.server(settings.get(ClusterSettings.SECRET)), InstantSource.system());
    String token = tokens.issue(admin ? Right.ADMIN : Right.READ, VALID.parse(valid));
    System.out.println(link ? page(settings) + "?token=" + token : token);
    return ExitCode.OK;
  }

  private String page(Settings settings) {
    if (admin) {
      throw new SettingException("The web page only reads, so --link takes no --admin.");
    }
    if (settings.get(HttpEndpoint.COORDINATOR.port()) <= 0) {
      throw new SettingException("--link needs the port's number in coordinator.http-port.");
    }
    String host = settings.get(ClusterSettings.COORDINATORS).get(0).getHost();
    return HttpEndpoint.COORDINATOR.url(settings, host);
  }
}
