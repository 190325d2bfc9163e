package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.APPLICATION;
import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.SERVER;
import static dev.cistern.core.transport.Loopback.failureOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Ticket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class TenantSecretsTest extends LoopbackTest {
  private static final Principal.Tenant ADS = new Principal.Tenant("ads", 1);
  private static final String SECRET = SERVER.secretOf(ADS);

  @Test
  void aTenantReachesNoDataAndGetsNoMemory() {
    NettyNetwork tenant = net.client(Credential.parse(SECRET));
    net.admission =
        length -> CompletableFuture.failedFuture(new CisternException(ErrorCode.NO_ROOM, "asked"));

    assertThat(
            failureOf(
                tenant.call(net.address, WorkerRpcs.COMMIT, Ids.shuffle(APPLICATION, 0, 0)),
                ErrorCode.DENIED))
        .hasMessageContaining("only start applications");
    failureOf(tenant.call(net.address, ECHO, text(""), net.body(100)), ErrorCode.INVALID);
    assertThat(net.echoed).isEmpty();
  }

  @Test
  void aSecretCannotBeRelabelled() {
    for (String forged :
        List.of(SECRET.replace(".ads.", ".bank."), SECRET.replace("0001.", "0002."))) {
      assertThat(
              failureOf(
                  net.client(Credential.parse(forged)).call(net.address, ECHO, text("")),
                  ErrorCode.DENIED))
          .hasMessageContaining("different secrets");
    }
    assertThat(Credential.parse(SECRET).derive(new Principal.Application(APPLICATION))).isEmpty();
    assertThatThrownBy(() -> Credential.parse(SECRET.substring(0, 60)))
        .hasMessageContaining("whole");
  }

  @Test
  void aTicketOpensOnlyWithItsTenantsSecret() {
    Ticket ticket = Tickets.issue(SERVER, ADS, APPLICATION);
    Principal.Tenant bank = new Principal.Tenant("bank", 1);
    byte[] token =
        SERVER.derive(new Principal.Application(ticket.getApplication())).orElseThrow().token();

    assertThat(Tickets.open(Credential.parse(SECRET), ticket).token()).isEqualTo(token);
    assertThat(Tickets.open(Credential.parse(SERVER.secretOf(bank)), ticket).token())
        .isNotEqualTo(token);
    assertThat(ticket.getSealedToken().toByteArray()).isNotEqualTo(token);
    assertThat(Tickets.issue(SERVER, bank, APPLICATION).getApplication())
        .isNotEqualTo(ticket.getApplication());
    assertThat(Tickets.issue(SERVER, bank, ticket.getApplication()).getApplication())
        .isNotEqualTo(ticket.getApplication());
  }
}
