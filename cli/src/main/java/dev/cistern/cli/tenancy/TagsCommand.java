package dev.cistern.cli.tenancy;

import dev.cistern.cli.admin.ClusterClient;
import dev.cistern.cli.admin.Output;
import dev.cistern.cli.admin.Table;
import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.WorkerStatus;
import dev.cistern.worker.WorkerConfig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code cistern tags}. */
@Command(name = "tags", description = "Shows and changes the tags by which jobs choose workers.")
public final class TagsCommand {
  private static final Setting<TagQuery> QUERY = Setting.text("QUERY", "", "").map(TagQuery::parse);
  private static final Setting<Address> WORKER =
      Setting.text("WORKER", null, "")
          .map(
              text ->
                  Addresses.parse(text, Settings.of(Map.of()).get(WorkerConfig.ENDPOINT.port())));

  private record Tagged(String worker, List<String> tags) {}

  @Command(
      name = "list",
      description = "Shows the workers' tags; with a query, only the workers that match.")
  void list(
      @Mixin ConfigOptions config,
      @Mixin Output output,
      @Parameters(paramLabel = "QUERY", arity = "0..1", defaultValue = "") String text)
      throws IOException {
    TagQuery query = argument(QUERY, text);
    List<WorkerStatus> matching =
        ClusterClient.callOnce(config, CoordinatorRpcs.STATUS, Empty.getDefaultInstance())
            .getWorkerStatusesList()
            .stream()
            .filter(worker -> query.matches(Set.copyOf(worker.getTagsList())))
            .toList();
    if (matching.isEmpty() && !query.selectsAll()) {
      throw new SettingException("No worker matches the tags '" + query + "'.");
    }
    print(output, matching);
  }

  @Command(name = "add", description = "Gives a worker tags, which it keeps across restarts.")
  void add(
      @Mixin ConfigOptions config,
      @Mixin Output output,
      @Parameters(paramLabel = "WORKER", index = "0") String worker,
      @Parameters(paramLabel = "TAG", index = "1..*", arity = "1..*", split = ",")
          List<String> tags)
      throws IOException {
    change(config, output, worker, TagChange.newBuilder().addAllAdd(tags));
  }

  @Command(name = "remove", description = "Takes away tags that were added at run time.")
  void remove(
      @Mixin ConfigOptions config,
      @Mixin Output output,
      @Parameters(paramLabel = "WORKER", index = "0") String worker,
      @Parameters(paramLabel = "TAG", index = "1..*", arity = "1..*", split = ",")
          List<String> tags)
      throws IOException {
    change(config, output, worker, TagChange.newBuilder().addAllRemove(tags));
  }

  private static void change(
      ConfigOptions config, Output output, String worker, TagChange.Builder change)
      throws IOException {
    change.setWorker(argument(WORKER, worker));
    print(output, List.of(ClusterClient.callOnce(config, AdminRpcs.TAG, change.build())));
  }

  private static <T> T argument(Setting<T> kind, String text) {
    return Settings.of(Map.of(kind.key(), text)).get(kind);
  }

  private static void print(Output output, List<WorkerStatus> workers) throws IOException {
    List<Tagged> tagged =
        workers.stream()
            .map(worker -> new Tagged(Addresses.text(worker.getAddress()), worker.getTagsList()))
            .toList();
    Table table = new Table("WORKER", "TAGS");
    tagged.forEach(row -> table.add(row.worker(), String.join(",", row.tags())));
    output.print(tagged, table.format());
  }
}
