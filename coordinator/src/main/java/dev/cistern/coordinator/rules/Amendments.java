package dev.cistern.coordinator.rules;

import static dev.cistern.core.wire.ErrorCode.INVALID;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.tenancy.Names;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.KeyChange;
import dev.cistern.core.wire.Rules;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValue;
import dev.cistern.core.wire.SettingValues;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.TenantKeys;
import dev.cistern.core.wire.WorkerRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes new rules out of old ones, or fails with {@code INVALID}. Repeating any is harmless. */
public final class Amendments {
  /** The rules are one znode, so that a change of many is atomic. ZooKeeper's limit is 1 MiB. */
  static final int MAX_BYTES = 512 << 10;

  private Amendments() {}

  public static Rules settings(Rules rules, SettingValues changes) {
    checkSize(changes);
    Map<SettingValue, SettingValue> values = new LinkedHashMap<>();
    rules.getSettingsList().forEach(value -> values.put(withoutValue(value), value));
    for (SettingValue change : changes.getValuesList()) {
      check(change.getScope());
      try {
        DynamicSettings.check(change);
      } catch (SettingException e) {
        throw new CisternException(INVALID, String.valueOf(e.getMessage()), e);
      }
      if (change.getValue().isBlank()) {
        values.remove(withoutValue(change));
      } else {
        values.put(
            withoutValue(change), change.toBuilder().setValue(change.getValue().strip()).build());
      }
    }
    return checkSize(rules.toBuilder().clearSettings().addAllSettings(values.values()).build());
  }

  public static Rules mode(Rules rules, Address worker, WorkerRule.Mode mode) {
    return worker(rules, worker, rule -> rule.setMode(mode));
  }

  public static Rules tags(Rules rules, TagChange change) {
    change.getAddList().forEach(tag -> checked(tag, TagQuery::tag));
    return worker(
        rules,
        change.getWorker(),
        rule -> {
          Set<String> tags = new TreeSet<>(rule.getTagsList());
          change.getRemoveList().forEach(tags::remove);
          tags.addAll(change.getAddList());
          if (tags.size() > TagQuery.MAX_TAGS_PER_WORKER) {
            throw new CisternException(
                INVALID, "A worker can be given at most " + TagQuery.MAX_TAGS_PER_WORKER + " tags");
          }
          rule.clearTags().addAllTags(tags);
        });
  }

  public static Rules keys(Rules rules, KeyChange change) {
    String name = checked(change.getTenant(), Names::tenant);
    Map<String, TenantKeys> tenants = new TreeMap<>();
    rules.getTenantsList().forEach(tenant -> tenants.put(tenant.getName(), tenant));
    List<Long> keys =
        keysAfter(
            change, tenants.getOrDefault(name, TenantKeys.getDefaultInstance()).getKeysList());
    tenants.put(name, TenantKeys.newBuilder().setName(name).addAllKeys(keys).build());
    tenants.values().removeIf(tenant -> tenant.getKeysCount() == 0);
    return checkSize(rules.toBuilder().clearTenants().addAllTenants(tenants.values()).build());
  }

  public static void check(Scope scope) {
    if (!scope.getUser().isEmpty()) {
      checked(scope.getUser(), Names::user);
      if (scope.getTenant().isEmpty()) {
        throw new CisternException(INVALID, "A user belongs to a tenant, so name that too");
      }
    }
    if (!scope.getTenant().isEmpty()) {
      checked(scope.getTenant(), Names::tenant);
    }
  }

  /** Turns a parser's complaint about a caller's text into {@code INVALID}. */
  public static <T> T checked(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      String shown = text.substring(0, Math.min(text.length(), 200)).replaceAll("\\p{Cc}", " ");
      throw new CisternException(INVALID, "Cannot use '" + shown + "': " + e.getMessage(), e);
    }
  }

  private static List<Long> keysAfter(KeyChange change, List<Long> keys) {
    long key = change.getKey();
    if (keys.isEmpty()) {
      if (change.getKind() != KeyChange.Kind.ADD) {
        throw new CisternException(INVALID, "There is no tenant " + change.getTenant());
      }
      return List.of(key);
    }
    long newest = keys.get(keys.size() - 1);
    return switch (change.getKind()) {
      case ADD -> {
        if (newest != key) {
          throw new CisternException(
              INVALID,
              "Tenant " + change.getTenant() + " exists. Rotate its secret to get a new one");
        }
        yield keys;
      }
      case ROTATE -> List.of(key);
      case ROTATE_KEEPING_OLD -> newest == key ? keys : List.of(newest, key);
      case REVOKE_OLD -> List.of(newest);
      case REVOKE -> List.of();
      case UNRECOGNIZED -> throw new CisternException(INVALID, "This change is of an unknown kind");
    };
  }

  private static Rules worker(Rules rules, Address address, Consumer<WorkerRule.Builder> change) {
    Map<Address, WorkerRule> workers = new LinkedHashMap<>();
    rules.getWorkersList().forEach(worker -> workers.put(worker.getAddress(), worker));
    WorkerRule plain = WorkerRule.newBuilder().setAddress(address).build();
    WorkerRule.Builder rule = workers.getOrDefault(address, plain).toBuilder();
    change.accept(rule);
    workers.put(address, rule.build());
    workers.remove(address, plain);
    return checkSize(rules.toBuilder().clearWorkers().addAllWorkers(workers.values()).build());
  }

  private static SettingValue withoutValue(SettingValue value) {
    return value.toBuilder().setScope(value.getScope()).clearValue().build();
  }

  private static <M extends MessageLite> M checkSize(M rules) {
    if (rules.getSerializedSize() > MAX_BYTES) {
      throw new CisternException(
          INVALID, "Dynamic settings, tags and tenants together would exceed the limit of 512 KiB");
    }
    return rules;
  }
}
