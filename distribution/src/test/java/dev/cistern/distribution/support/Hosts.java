package dev.cistern.distribution.support;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Network namespaces, numbered from 1, around a bridge. They reach nothing but each other. */
public final class Hosts implements AutoCloseable {
  private static final int SWITCH = 0;

  private final String ip = Programs.require("ip");
  private final List<String> made = new ArrayList<>();

  public static String address(int host) {
    return "10.94.70." + host;
  }

  public void create(int count) throws IOException, InterruptedException {
    add(SWITCH);
    configure(SWITCH, "link add hub up type bridge");
    for (int host = 1; host <= count; host++) {
      add(host);
      configure(
          SWITCH, "link add port%d type veth peer name eth0 netns %s".formatted(host, name(host)));
      configure(SWITCH, "link set port%d master hub up".formatted(host));
      configure(host, "address add %s/24 dev eth0".formatted(address(host)));
      configure(host, "link set eth0 up");
      configure(host, "link set lo up");
    }
  }

  public List<String> on(int host, List<String> command) {
    return Programs.with(List.of(ip, "netns", "exec", name(host)), command.toArray(String[]::new));
  }

  /** Packets vanish, and neither side is told. */
  public void cut(int host) throws IOException, InterruptedException {
    configure(SWITCH, "link set port%d nomaster".formatted(host));
  }

  public void mend(int host) throws IOException, InterruptedException {
    configure(SWITCH, "link set port%d master hub".formatted(host));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    for (String name : made) {
      Programs.run(List.of(ip, "netns", "delete", name)).succeeded();
    }
  }

  private void add(int host) throws IOException, InterruptedException {
    Programs.run(List.of(ip, "netns", "add", name(host))).succeeded();
    made.add(name(host));
  }

  private void configure(int host, String words) throws IOException, InterruptedException {
    Programs.run(Programs.with(List.of(ip, "-n", name(host)), words.split(" "))).succeeded();
  }

  private static String name(int host) {
    return "cistern-" + ProcessHandle.current().pid() + "-" + host;
  }
}
