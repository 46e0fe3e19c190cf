package io.firnid.etcd.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.Lease;
import io.firnid.LeaseException;
import io.grpc.Status;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A client, and a bound on the wait for its answers. A client of Firnid's own is replaced after a failure: gRPC would
 * stay on a silent server, and after a long outage would wait up to two minutes before it tried again. For one thread.
 */
final class EtcdConnection {
    private static final int TIMEOUT_SECONDS = 4;
    private static final long SHORTEST_CLIENT_LIFE = SECONDS.toNanos(2);
    private static final String REACH = "Check that a quorum is up, and that the endpoints and TLS settings are right.";

    private final @Nullable EtcdSettings owned;
    private Client client;
    private long created = System.nanoTime();
    private int replacements;
    private boolean failed;

    private EtcdConnection(Client client, @Nullable EtcdSettings owned) {
        this.client = client;
        this.owned = owned;
    }

    static EtcdConnection borrowing(Client client) {
        return new EtcdConnection(client, null);
    }

    static EtcdConnection owning(EtcdSettings settings) {
        return new EtcdConnection(settings.newClient(0), settings);
    }

    /** Starts one call of the store, whose requests share one deadline. */
    EtcdCall begin() {
        if (failed && owned != null && System.nanoTime() - created >= SHORTEST_CLIENT_LIFE) {
            Client replacement = owned.newClient(++replacements);
            client.close();
            client = replacement;
            created = System.nanoTime();
        }
        failed = false;
        return new EtcdCall();
    }

    void close() {
        if (owned != null) {
            client.close();
        }
    }

    final class EtcdCall {
        final KV keys = client.getKVClient();
        final Lease leases = client.getLeaseClient();
        private final long deadline = System.nanoTime() + SECONDS.toNanos(TIMEOUT_SECONDS);

        <T> T await(Future<T> answer) {
            try {
                return answer.get(deadline - System.nanoTime(), NANOSECONDS);
            } catch (ExecutionException e) {
                throw failure("did not serve the lease: " + explain(e), e);
            } catch (TimeoutException e) {
                answer.cancel(true);
                throw failure("did not answer within " + TIMEOUT_SECONDS + " seconds. " + REACH, e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LeaseException("The thread was interrupted while it waited for etcd.", e);
            }
        }
    }

    private LeaseException failure(String what, Exception cause) {
        failed = true;
        return new LeaseException((owned == null ? "etcd " : "etcd at " + owned.servers() + " ") + what, cause);
    }

    private static String explain(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
        // jetcd reports any failure to log in as UNAUTHENTICATED, so only the innermost status tells the cause.
        String remedy = switch (Status.fromThrowable(root).getCode()) {
            case UNAUTHENTICATED, PERMISSION_DENIED, INVALID_ARGUMENT, FAILED_PRECONDITION ->
                "Check the user and password, and that the user may read and write keys under /firnid/.";
            case RESOURCE_EXHAUSTED -> "Compact and defragment etcd, and disarm its alarm.";
            default -> REACH;
        };
        return reason + ". " + remedy;
    }
}
