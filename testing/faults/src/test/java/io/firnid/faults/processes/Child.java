package io.firnid.faults.processes;

import static io.firnid.contract.Trial.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Refusal;
import io.firnid.testkit.Programs;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** One running {@link IssuingMain}, whose IDs go into a ledger. */
final class Child implements AutoCloseable {
    private final Process process;
    private final PrintStream commands;
    private final Thread reader;
    private final Set<Refusal> refusals = ConcurrentHashMap.newKeySet();
    private final Queue<String> log = new ConcurrentLinkedQueue<>();
    private volatile long lastCallBegan;
    private volatile boolean left;
    private volatile String lastWords = "";
    private volatile RuntimeException unreadable;

    Child(Map<String, String> settings, String timeZone, Ledger ledger) throws IOException {
        this(Programs.java(IssuingMain.class.getName(), "-Duser.timezone=" + timeZone), settings, ledger);
    }

    /** A process whose class path has the given jars in place of the entries that match the pattern. */
    static Child withJars(Path jars, String replaced, Map<String, String> settings, Ledger ledger, String... options)
            throws IOException {
        List<String> classPath =
                new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
        assertThat(classPath.removeIf(Pattern.compile(replaced).asPredicate()))
                .as("%s is on the class path", replaced)
                .isTrue();
        classPath.add(jars.resolve("*").toString());
        List<String> command = Programs.java(IssuingMain.class.getName(), options);
        command.set(command.indexOf("-cp") + 1, String.join(File.pathSeparator, classPath));
        return new Child(command, settings, ledger);
    }

    private Child(List<String> command, Map<String, String> settings, Ledger ledger) throws IOException {
        settings.forEach((key, value) -> command.add(key + "=" + value));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        reader = new Thread(() -> {
            try {
                process.inputReader(UTF_8).lines().forEach(line -> hear(line, ledger));
            } catch (RuntimeException e) {
                unreadable = e;
            }
        });
        reader.setDaemon(true);
        reader.start();
    }

    private void hear(String line, Ledger ledger) {
        String[] words = line.split(" ", -1);
        switch (words[0]) {
            case "ids" -> {
                ledger.add(process.pid(), Long.parseLong(words[2]), Integer.parseInt(words[3]));
                lastCallBegan = Long.parseLong(words[1]);
            }
            case "refused" -> refusals.add(Refusal.valueOf(words[1]));
            case "left" -> left = true;
            default -> {
                lastWords = line;
                log.add(line);
            }
        }
    }

    /** Builds a generator as soon as there is a machine ID to be had, and issues from it. */
    void join() {
        commands.println("join");
    }

    /** Closes the generator. */
    void leave() {
        left = false;
        commands.println("leave");
        await("to leave", () -> left);
    }

    void shiftClock(Duration offset) {
        commands.println("shift " + offset.toMillis());
    }

    /** Waits for IDs from a call that began after now. */
    void awaitIds() {
        awaitIdsAfter(Duration.ZERO);
    }

    /** Waits for IDs from a call that began this long after now. */
    void awaitIdsAfter(Duration delay) {
        long then = System.currentTimeMillis() + delay.toMillis();
        await("to issue", () -> lastCallBegan > then);
    }

    /** As {@link #awaitIds}, where the time itself is the promise. */
    void awaitIdsWithin(Duration limit) {
        long now = System.currentTimeMillis();
        eventually().atMost(limit).alias("IDs within " + limit).until(() -> lastCallBegan > now);
    }

    boolean logged(String text) {
        return log.stream().anyMatch(line -> line.contains(text));
    }

    void awaitRefusal(Refusal cause) {
        refusals.clear();
        await("to refuse with " + cause, () -> refusals.contains(cause));
    }

    private void await(String what, Callable<Boolean> condition) {
        eventually().untilAsserted(() -> {
            if (!process.isAlive()) {
                throw new IllegalStateException("The process died: " + lastWords);
            }
            assertThat(condition.call())
                    .as("waiting for the process %s; it last said: %s", what, lastWords)
                    .isTrue();
        });
    }

    void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).as("the exit code of kill").isZero();
    }

    /** Sends SIGKILL, through the handle so that output still in the pipe is read to its end. */
    @Override
    public void close() throws InterruptedException {
        boolean alive = process.isAlive();
        process.toHandle().destroyForcibly();
        reader.join(TimeUnit.MINUTES.toMillis(1));
        assertThat(alive)
                .as("the process ran until it was killed; it last said: %s", lastWords)
                .isTrue();
        assertThat(unreadable).isNull();
    }
}
