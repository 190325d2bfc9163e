package dev.cistern.console.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.TenantStatus;
import dev.cistern.core.wire.Usage;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CoordinatorMetricsTest {
  @Test
  void onlyTheHeaviestTenantsAreNamed() {
    ClusterStatus.Builder status = ClusterStatus.newBuilder();
    for (int tenant = 1; tenant <= 60; tenant++) {
      status.addTenants(
          TenantStatus.newBuilder()
              .setName("t" + tenant)
              .setUsage(Usage.newBuilder().setStoredBytes(tenant)));
    }

    assertThat(
            text(Optional.of(status.build()))
                .lines()
                .filter(line -> line.startsWith("cistern_tenant_stored_bytes")))
        .hasSize(CoordinatorMetrics.NAMED_TENANTS + 1)
        .contains(
            "cistern_tenant_stored_bytes{tenant=\"t60\"} 60.0",
            "cistern_tenant_stored_bytes{tenant=\"(others)\"} 55.0");
  }

  @Test
  void aFollowerSaysNothingOfTheCluster() {
    assertThat(text(Optional.empty()).lines().filter(line -> !line.startsWith("#")))
        .containsExactly("cistern_leader 0.0");
  }

  private static String text(Optional<ClusterStatus> led) {
    return PrometheusTextFormatWriter.create().toDebugString(CoordinatorMetrics.read(led));
  }
}
