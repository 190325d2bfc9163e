package dev.cistern.console.http;

import dev.cistern.core.settings.Setting;
import io.javalin.http.Context;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Part of a list, as the parameters {@code offset} and {@code limit} choose it. */
record Page<T>(List<T> items, int offset, int total) {
  private static final Setting<Integer> OFFSET =
      Setting.integer("offset", 0, 0, Integer.MAX_VALUE, "");
  private static final Setting<Integer> LIMIT = Setting.integer("limit", 100, 1, 1000, "");

  static <T> Page<T> of(Context request, Supplier<List<T>> list) {
    int offset = parameter(request, OFFSET);
    int limit = parameter(request, LIMIT);
    List<T> all = list.get();
    return new Page<>(all.stream().skip(offset).limit(limit).toList(), offset, all.size());
  }

  private static int parameter(Context request, Setting<Integer> parameter) {
    return parameter.parse(Objects.requireNonNullElse(request.queryParam(parameter.key()), ""));
  }
}
