package dev.cistern.cli.admin;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import picocli.CommandLine.Option;

/** The {@code --json} option. Only a command's result goes to standard output. */
public final class Output {
  @Option(names = "--json", description = "Prints JSON, for scripts.")
  boolean json;

  /** Prints the value for a script, or else the text. */
  public void print(Object value, String text) throws IOException {
    if (json) {
      // Escaped, since the terminal's encoding may be unable to hold a name.
      JsonMapper mapper = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
      System.out.println(mapper.writerWithDefaultPrettyPrinter().writeValueAsString(value));
    } else {
      System.out.println(text.stripTrailing());
    }
  }
}
