package io.firnid.faults.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.ClockException;
import io.firnid.FirnidException;
import io.firnid.LeaseException;
import io.firnid.Refusal;
import io.firnid.Snowflake;
import io.firnid.SnowflakeListener;
import io.firnid.internal.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The program of a child process. Its arguments are {@code key=value} settings. It reads the commands {@code join},
 * {@code leave} and {@code shift <millis>}, and ends with its input. It prints {@code ids <began> <first> <count>} for
 * each run of IDs, {@code refused <cause>} and {@code left}; {@code began} is the true time at which the call began.
 */
final class IssuingMain implements SnowflakeListener {
    private static final long PAUSE_NANOS = 4_000_000;

    private final long[] batch;
    private volatile long shift;
    private volatile boolean wanted;
    private volatile boolean leaving;

    private IssuingMain(int batchSize) {
        batch = new long[batchSize];
    }

    public static void main(String[] arguments) throws IOException {
        Map<String, String> settings = new HashMap<>();
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            settings.put(pair[0], pair[1]);
        }
        DataSource database = settings.containsKey("url") ? database(settings.get("url"), settings.get("pool")) : null;
        IssuingMain node = new IssuingMain(Integer.parseInt(settings.get("batch")));
        Snowflake.Builder builder = Settings.of(settings)
                .builder(database)
                .clock(() -> Instant.now().plusMillis(node.shift))
                .addListener(node);
        Thread issuing = new Thread(() -> node.run(builder));
        issuing.setUncaughtExceptionHandler((thread, failure) -> {
            System.out.println("broken " + failure);
            Runtime.getRuntime().halt(1);
        });
        issuing.start();
        node.obey(issuing);
        Runtime.getRuntime().halt(0);
    }

    /** The driver's own pool stands for any that is not HikariCP: it hands out again whatever it is given back. */
    @SuppressWarnings("deprecation")
    private static DataSource database(String url, String pool) {
        if ("hikari".equals(pool)) {
            HikariDataSource hikari = new HikariDataSource();
            hikari.setJdbcUrl(url);
            return hikari;
        } else if ("other".equals(pool)) {
            var other = new org.postgresql.ds.PGPoolingDataSource();
            other.setUrl(url);
            return other;
        }
        PGSimpleDataSource unpooled = new PGSimpleDataSource();
        unpooled.setUrl(url);
        return unpooled;
    }

    private void obey(Thread issuing) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String command = commands.readLine(); command != null; command = commands.readLine()) {
            if (command.equals("join")) {
                wanted = true;
            } else if (command.equals("leave")) {
                wanted = false;
                leaving = true;
                issuing.interrupt();
            } else {
                shift = Long.parseLong(command.substring("shift ".length()));
            }
        }
    }

    private void run(Snowflake.Builder builder) {
        while (true) {
            if (leaving) {
                leaving = false;
                System.out.println("left");
            }
            Thread.interrupted();
            if (wanted) {
                try (Snowflake ids = builder.build()) {
                    issue(ids);
                } catch (LeaseException | ClockException notStarted) {
                    System.out.println(notStarted.getMessage());
                }
            }
            LockSupport.parkNanos(PAUSE_NANOS * 10);
        }
    }

    private void issue(Snowflake ids) {
        long previous = 0;
        while (!leaving) {
            long began = System.currentTimeMillis();
            try {
                ids.nextIds(batch);
            } catch (FirnidException refused) {
                // The listener has reported it, and what was filled in before the refusal still counts.
                LockSupport.parkNanos(PAUSE_NANOS * 10);
            }
            previous = report(began, previous);
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** Prints and empties the batch, and returns the highest ID so far. */
    private long report(long began, long highest) {
        long previous = highest;
        int runStart = 0;
        for (int i = 0; i < batch.length && batch[i] != 0; i++) {
            if (batch[i] <= previous) {
                throw new AssertionError("The ID " + batch[i] + " came after " + previous);
            }
            previous = batch[i];
            if (i + 1 == batch.length || batch[i + 1] != previous + 1) {
                System.out.println("ids " + began + " " + batch[runStart] + " " + (i + 1 - runStart));
                runStart = i + 1;
            }
        }
        Arrays.fill(batch, 0);
        return previous;
    }

    @Override
    public void refused(Refusal cause, FirnidException refusal) {
        System.out.println("refused " + cause);
    }
}
