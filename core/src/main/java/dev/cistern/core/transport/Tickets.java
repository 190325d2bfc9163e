package dev.cistern.core.transport;

import com.google.protobuf.ByteString;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Ticket;
import java.nio.ByteBuffer;

/** How a tenant comes by an application's credential without that crossing the wire in clear. */
public final class Tickets {
  // The last 32 bits of an issued id.
  private static final int ISSUED = 0x7e4a_4701;

  private Tickets() {}

  /** The same seed gives the same ticket, and no seed gives the id of anyone else's application. */
  public static Ticket issue(Credential server, Principal.Tenant tenant, ApplicationId seed) {
    Credential holder = server.derive(tenant).orElseThrow();
    ByteBuffer bits = ByteBuffer.wrap(server.sign("issue ", holder.token(), seed.toByteArray()));
    ApplicationId id =
        ApplicationId.newBuilder()
            .setHigh(bits.getLong())
            .setLow((bits.getLong() << Integer.SIZE) | ISSUED)
            .build();
    byte[] token = server.derive(new Principal.Application(id)).orElseThrow().token();
    return Ticket.newBuilder()
        .setApplication(id)
        .setSealedToken(ByteString.copyFrom(mask(holder, id, token)))
        .build();
  }

  public static Credential open(Credential tenant, Ticket ticket) {
    ApplicationId id = ticket.getApplication();
    return Credential.application(id, mask(tenant, id, ticket.getSealedToken().toByteArray()));
  }

  /** Whether the id came from a ticket. Its token must not be able to register it anew. */
  public static boolean isIssued(ApplicationId id) {
    return (int) id.getLow() == ISSUED;
  }

  /** A one-time pad: each application has its own, which only ever covers the same token. */
  private static byte[] mask(Credential tenant, ApplicationId id, byte[] token) {
    byte[] masked = tenant.sign("seal " + Ids.text(id));
    for (int i = 0; i < Math.min(masked.length, token.length); i++) {
      masked[i] ^= token[i];
    }
    return masked;
  }
}
