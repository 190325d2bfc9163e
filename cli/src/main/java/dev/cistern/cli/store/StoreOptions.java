package dev.cistern.cli.store;

import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that opens a store. */
final class StoreOptions {
  @Mixin ConfigOptions config = new ConfigOptions();

  @Option(names = "--store", paramLabel = "URI", description = "Default: the setting store.")
  String uri = "";

  Store open() throws IOException {
    return Stores.open(Settings.of(Map.of(Stores.STORE.key(), uri)).orElse(config.read().asMap()))
        .orElseThrow(() -> new SettingException("The store is none. Give one with --store."));
  }
}
