package io.firnid.migrations.internal.online;

import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of an online migration or of its rollback, on a connection in autocommit mode. */
public final class OnlineRunner {
    /** Flyway's lock is keyed "Flyway" plus a 32-bit hash; in its transactional form its holder keeps a snapshot. */
    private static final String FLYWAY_SNAPSHOT = """
            SELECT EXISTS (SELECT FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
              WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1 AND l.classid::bigint BETWEEN 18027 AND 18029
                AND a.datname = current_database() AND a.pid <> pg_backend_pid() AND a.backend_xmin IS NOT NULL)""";

    private final Database database;
    private final Pace pace;
    private final Progress progress;
    private String doing = "reading the database";
    private boolean wrote;

    /** Reads the catalog. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(Catalog catalog) throws SQLException;
    }

    public OnlineRunner(Connection connection, Pace pace, Progress progress) {
        this.database = new Database(connection);
        this.pace = pace;
        this.progress = progress;
    }

    /** What the run was doing last, to follow "Failed while". */
    public String doing() {
        return doing;
    }

    /** Whether the run may have changed anything. */
    public boolean wrote() {
        return wrote;
    }

    public <T> T read(Reader<T> reader) throws SQLException {
        return database.leavingNoTrace(() -> {
            database.set("lock_timeout", String.valueOf(pace.patience().toMillis()));
            return reader.read(new Catalog(database));
        });
    }

    public Plan plan(KeySpace space, List<TableRequest> requests, Phase through) throws SQLException {
        return read(catalog -> checked(catalog, Course.of(catalog, space, requests, through)));
    }

    private static Plan checked(Catalog catalog, Course course) throws SQLException {
        course.requireSound(catalog);
        return course.plan(catalog);
    }

    /** Runs the phases that remain. Under Flyway, it first makes sure that the lock Flyway holds cannot hang it. */
    public Plan migrate(KeySpace space, List<TableRequest> requests, Phase through, boolean underFlyway)
            throws SQLException {
        requireAutocommit();
        try (RunSettings settings = new RunSettings(database);
                RunnerLocks locks = new RunnerLocks(database)) {
            settings.apply(pace);
            Reader<Course> planner = catalog -> Course.of(catalog, space, requests, through);
            Waiting waiting = new Waiting(pace);
            for (boolean first = true; ; first = false) {
                // Planned before the lock only to learn the tables, and whether another runner has done the work.
                Course seen = read(planner);
                if (underFlyway && seen.needsOldSnapshotsGone() && database.holds(FLYWAY_SNAPSHOT)) {
                    throw Refusals.of(
                            "Flyway holds its lock in an open transaction, which would bloat the fill and hang the index builds. Set flyway.postgresql.transactional.lock=false"
                                    + " (in Spring Boot, spring.flyway.postgresql.transactional-lock=false) on every instance, or run `firnid migrate --online` first.");
                }
                Changeover change = seen.change();
                if (change == null || change.reached(through)) {
                    return read(catalog -> checked(catalog, seen));
                }
                if (locks.take(change.tables())) {
                    break;
                }
                awaitOtherRunner(waiting, change, first);
            }
            Course course = read(planner);
            Plan plan = read(catalog -> checked(catalog, course));
            if (course.change() != null) {
                follow(course, course.change().state(), plan.steps().size());
            }
            return plan;
        }
    }

    /** Returns the tables whose migrations were rolled back. */
    public List<String> rollback(List<TableRequest> requests, boolean dropPublicIds) throws SQLException {
        requireAutocommit();
        try (RunSettings settings = new RunSettings(database);
                RunnerLocks locks = new RunnerLocks(database)) {
            settings.apply(pace);
            List<String> tables = new ArrayList<>();
            for (Changeover seen : read(catalog -> reversible(catalog, requests))) {
                Waiting waiting = new Waiting(pace);
                for (boolean first = true; !locks.take(seen.tables()); first = false) {
                    awaitOtherRunner(waiting, seen, first);
                }
            }
            for (Changeover change : read(catalog -> reversible(catalog, requests))) {
                List<Action> actions = read(catalog -> new Rollback(catalog, change).plan(dropPublicIds));
                for (int i = 0; i < actions.size(); i++) {
                    run(actions.get(i), actions.get(i).step(), i + 1, actions.size(), change.state());
                }
                change.named().forEach(table -> tables.add(table.label()));
            }
            return tables;
        }
    }

    private static List<Changeover> reversible(Catalog catalog, List<TableRequest> requests) throws SQLException {
        Findings findings = new Findings();
        Intake intake = new Intake(catalog, findings, KeySpace.DEFAULT, requests);
        List<Changeover> changes = intake.underWay();
        for (Table table : intake.tables()) {
            if (changes.stream().noneMatch(change -> change.named().contains(table))) {
                OnlineRecords.requireFree(catalog, List.of(table), findings);
                KeyRecord.of(catalog, table)
                        .ifPresent(record -> findings.problem(
                                OnlineRecords.isOnline(record)
                                        ? table
                                                + " is past contract, and its old references are gone. Only a backup can bring them back."
                                        : table + " was migrated in place. Use revert."));
            }
        }
        Refusals.requireNone(findings.problems());
        return changes;
    }

    private void awaitOtherRunner(Waiting waiting, Changeover change, boolean first) throws SQLException {
        if (first) {
            progress.note("Another runner is at work on " + change + ". Waiting for it.");
        }
        doing = "waiting for another runner";
        waiting.pause("another runner worked on " + change);
    }

    /** Each phase after the first is planned anew, from the catalog as the one before it left it. */
    private void follow(Course course, StateTable state, int planned) throws SQLException {
        int number = 0;
        int total = planned;
        for (Map.Entry<Phase, List<Action>> entry : course.phases().entrySet()) {
            Phase phase = entry.getKey();
            List<Action> actions = phase == Phase.EXPAND
                    ? entry.getValue()
                    : read(catalog -> Course.later(catalog, state.read(catalog), phase));
            total += actions.size() - entry.getValue().size();
            for (Action action : actions) {
                run(action, Course.in(phase, action.step()), ++number, total, state);
            }
            if (phase != Phase.CONTRACT) {
                database.execute(state.note(Map.of("phase", phase.name(), "activity", "")));
            }
        }
    }

    private void run(Action action, Step step, int number, int total, StateTable state) throws SQLException {
        doing = "in the step \"" + step.description() + "\"";
        progress.starting(number, total, step);
        wrote = true;
        if (database.holds("SELECT pg_catalog.to_regclass(?) IS NOT NULL", state.sql())) {
            database.execute(state.note(Map.of("activity", step.description())));
        }
        if (action instanceof Action.Brief brief) {
            new BriefLocks(database, pace, progress::note).run(brief);
        } else if (action instanceof Action.Fill fill) {
            new Filler(database, pace, state, progress).run(fill);
        } else if (action instanceof Action.Concurrent) {
            execute(step);
        } else {
            database.atomically(() -> {
                database.set("timezone", "UTC");
                execute(step);
                return step;
            });
        }
    }

    private void execute(Step step) throws SQLException {
        for (String statement : step.statements()) {
            database.execute(statement);
        }
    }

    private void requireAutocommit() throws SQLException {
        if (!database.connection().getAutoCommit()) {
            throw Refusals.of(
                    "The online mode commits as it goes, but the connection is in a transaction. Turn autocommit on; under Flyway, leave flyway.group off.");
        }
    }
}
