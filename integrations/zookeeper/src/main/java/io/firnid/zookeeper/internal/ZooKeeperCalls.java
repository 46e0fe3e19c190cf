package io.firnid.zookeeper.internal;

import io.firnid.ConfigurationException;
import io.firnid.FirnidException;
import io.firnid.LeaseException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.zookeeper.KeeperException;

/** Runs Curator's blocking calls on a thread of their own, so that they end in time whatever the retry policy. */
final class ZooKeeperCalls {
    static final int TIMEOUT_SECONDS = 4;
    private static final String REACH = "Check that a quorum is up, and that the address and TLS settings are right.";

    private final CuratorFramework client;
    private final boolean owned;
    private final ExecutorService worker = Executors.newSingleThreadExecutor(work -> {
        Thread thread = new Thread(work, "firnid-zookeeper");
        thread.setDaemon(true);
        return thread;
    });

    ZooKeeperCalls(CuratorFramework client, boolean owned) {
        this.client = client;
        this.owned = owned;
    }

    <T> T call(Callable<T> work) {
        if (client.getState() != CuratorFrameworkState.STARTED) {
            throw new ConfigurationException("The Curator client is not running. Call its start() before you build the"
                    + " generator, and close it only after the generator.");
        }
        Future<T> result = worker.submit(work);
        try {
            return result.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw cause instanceof FirnidException refusal ? refusal : failed(cause);
        } catch (TimeoutException e) {
            throw new LeaseException(subject() + " did not answer within " + TIMEOUT_SECONDS + " seconds. " + REACH, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LeaseException("The thread was interrupted while it waited for ZooKeeper.", e);
        } finally {
            result.cancel(true);
        }
    }

    private LeaseException failed(Throwable cause) {
        boolean denied = cause instanceof KeeperException.NoAuthException
                || cause instanceof KeeperException.AuthFailedException
                || cause instanceof KeeperException.InvalidACLException
                || cause instanceof KeeperException.SessionClosedRequireAuthException;
        String remedy = denied ? "Check the credentials, and that the ACL lets them read, write and create." : REACH;
        return new LeaseException(subject() + " did not serve the lease: " + cause.getMessage() + ". " + remedy, cause);
    }

    private String subject() {
        return "ZooKeeper at " + client.getZookeeperClient().getCurrentConnectionString();
    }

    /** Closing a client waits for the server, so the worker does that too. */
    void close() {
        if (owned && !worker.isShutdown()) {
            worker.execute(client::close);
        }
        worker.shutdown();
        try {
            worker.awaitTermination(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
