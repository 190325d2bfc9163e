package dev.cistern.cli;

import dev.cistern.cli.admin.AppsCommand;
import dev.cistern.cli.admin.DrainCommand;
import dev.cistern.cli.admin.ReleaseCommand;
import dev.cistern.cli.admin.ShufflesCommand;
import dev.cistern.cli.admin.StatusCommand;
import dev.cistern.cli.admin.TokenCommand;
import dev.cistern.cli.admin.WorkerChange;
import dev.cistern.cli.admin.WorkersCommand;
import dev.cistern.cli.doctor.DoctorCommand;
import dev.cistern.cli.local.LocalCommand;
import dev.cistern.cli.server.CoordinatorCommand;
import dev.cistern.cli.server.ServerCommand;
import dev.cistern.cli.server.WorkerCommand;
import dev.cistern.cli.store.GcCommand;
import dev.cistern.cli.store.InspectCommand;
import dev.cistern.cli.tenancy.ConfigCommand;
import dev.cistern.cli.tenancy.TagsCommand;
import dev.cistern.cli.tenancy.TenantCommand;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.wire.ErrorCode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code cistern} command. A user's mistake ends it with one message and no stack trace. */
@Command(
    name = "cistern",
    description = "A remote shuffle service whose workers are a cache in front of a store.",
    footer = "  demo         Runs a Spark job that survives the loss of every worker.",
    subcommands = {
      LocalCommand.class,
      CoordinatorCommand.class,
      WorkerCommand.class,
      StatusCommand.class,
      WorkersCommand.class,
      AppsCommand.class,
      ShufflesCommand.class,
      DrainCommand.class,
      WorkerChange.Exclude.class,
      WorkerChange.Include.class,
      ReleaseCommand.class,
      TokenCommand.class,
      DoctorCommand.class,
      InspectCommand.class,
      ConfigCommand.class,
      TagsCommand.class,
      TenantCommand.class,
      GcCommand.class
    })
public final class Cistern {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Cistern())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((error, unused) -> misused(error))
            .setExecutionExceptionHandler((error, line, unused) -> failed(error, line.getErr()))
            .execute(args));
  }

  private static int misused(ParameterException error) {
    CommandLine line = error.getCommandLine();
    line.getErr().println(ServerCommand.ERROR_PREFIX + error.getMessage());
    if (!UnmatchedArgumentException.printSuggestions(error, line.getErr())) {
      line.getErr().printf("Try '%s --help'.%n", line.getCommandSpec().qualifiedName());
    }
    return ExitCode.USAGE;
  }

  private static int failed(Throwable error, PrintWriter err) {
    Throwable cause = error.getCause();
    if (cause != null
        && (error instanceof CompletionException || error instanceof ExecutionException)) {
      return failed(cause, err);
    }
    boolean foreseen =
        error instanceof SettingException
            || error instanceof IOException
            || CisternException.of(error).code() != ErrorCode.INTERNAL;
    if (!foreseen) {
      error.printStackTrace(err);
    }
    // A file system's message can be the bare path, with the cause only in the class's name.
    boolean explained = foreseen && !(error instanceof FileSystemException);
    err.println(ServerCommand.ERROR_PREFIX + (explained ? error.getMessage() : error));
    return ExitCode.SOFTWARE;
  }
}
