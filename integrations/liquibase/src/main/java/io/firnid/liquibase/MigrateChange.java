package io.firnid.liquibase;

import static java.util.Objects.requireNonNull;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.ChosenPace;
import io.firnid.migrations.internal.spec.Declaration;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.SpecFiles;
import io.firnid.migrations.report.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import liquibase.Scope;
import liquibase.change.AbstractChange;
import liquibase.change.ChangeMetaData;
import liquibase.change.CheckSum;
import liquibase.change.DatabaseChange;
import liquibase.change.DatabaseChangeProperty;
import liquibase.database.Database;
import liquibase.database.core.PostgresDatabase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.exception.DatabaseException;
import liquibase.exception.DatabaseHistoryException;
import liquibase.exception.RollbackImpossibleException;
import liquibase.exception.UnexpectedLiquibaseException;
import liquibase.exception.ValidationErrors;
import liquibase.executor.ExecutorService;
import liquibase.parser.core.ParsedNode;
import liquibase.parser.core.ParsedNodeException;
import liquibase.resource.Resource;
import liquibase.resource.ResourceAccessor;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.RawParameterizedSqlStatement;
import org.jspecify.annotations.Nullable;

/**
 * The change {@code firnidMigrate}, which migrates the tables of a spec file. It cuts over if they have been prepared,
 * and otherwise runs in place. Its rollback reverts them. Liquibase makes one for each use, on one thread.
 *
 * <p>The layout, namespace and datacenter come from the changelog's {@code firnid.*} parameters, which the Spring Boot
 * starter fills in. The checksum covers what the spec file declares, and no attribute of the change.
 */
@DatabaseChange(
        name = MigrateChange.NAME,
        description = "Migrates the keys of the tables in a Firnid spec file.",
        priority = ChangeMetaData.PRIORITY_DEFAULT)
public final class MigrateChange extends AbstractChange {
    static final String NAME = "firnidMigrate";

    private enum RollbackOrphans {
        KEEP,
        SET_NULL
    }

    private @Nullable String path;
    private @Nullable String relativeToChangelogFile;
    private @Nullable String maxRows;
    private @Nullable String accept;
    private @Nullable String subscribersReady;
    private @Nullable String patience;
    private @Nullable String lockTimeout;
    private @Nullable String dropPublicIds;
    private @Nullable String rollbackOrphans;

    /** Liquibase finds the change as a service. */
    public MigrateChange() {}

    /** The spec file, on Liquibase's search path. */
    @DatabaseChangeProperty(requiredForDatabase = "all")
    public @Nullable String getPath() {
        return path;
    }

    public void setPath(@Nullable String path) {
        this.path = path;
    }

    /** Whether the path starts at the changelog's folder; false by default. */
    public @Nullable String getRelativeToChangelogFile() {
        return relativeToChangelogFile;
    }

    public void setRelativeToChangelogFile(@Nullable String relativeToChangelogFile) {
        this.relativeToChangelogFile = relativeToChangelogFile;
    }

    /** The most rows, over all rewritten tables, that may be migrated in place; 5,000,000 by default. */
    public @Nullable String getMaxRows() {
        return maxRows;
    }

    public void setMaxRows(@Nullable String maxRows) {
        this.maxRows = maxRows;
    }

    /** Findings to go ahead despite, divided by semicolons. See {@link Migrator#accept}. */
    public @Nullable String getAccept() {
        return accept;
    }

    public void setAccept(@Nullable String accept) {
        this.accept = accept;
    }

    /** See {@link Migrator#subscribersReady}. */
    public @Nullable String getSubscribersReady() {
        return subscribersReady;
    }

    public void setSubscribersReady(@Nullable String subscribersReady) {
        this.subscribersReady = subscribersReady;
    }

    /** See {@link Migrator#patience}. */
    public @Nullable String getPatience() {
        return patience;
    }

    public void setPatience(@Nullable String patience) {
        this.patience = patience;
    }

    /** See {@link Migrator#lockTimeout}. */
    public @Nullable String getLockTimeout() {
        return lockTimeout;
    }

    public void setLockTimeout(@Nullable String lockTimeout) {
        this.lockTimeout = lockTimeout;
    }

    /** See {@link Migrator#dropPublicIds}. */
    public @Nullable String getDropPublicIds() {
        return dropPublicIds;
    }

    public void setDropPublicIds(@Nullable String dropPublicIds) {
        this.dropPublicIds = dropPublicIds;
    }

    /** What a rollback does with references to rows that have been deleted since: {@code keep} or {@code set-null}. By default it is refused. */
    public @Nullable String getRollbackOrphans() {
        return rollbackOrphans;
    }

    public void setRollbackOrphans(@Nullable String rollbackOrphans) {
        this.rollbackOrphans = rollbackOrphans;
    }

    /** Liquibase passes over an attribute that it does not know, and makes one text of a list. */
    @Override
    protected void customLoadLogic(ParsedNode node, ResourceAccessor resources) throws ParsedNodeException {
        Set<String> known = new TreeSet<>(getSerializableFields());
        for (ParsedNode attribute : node.getChildren()) {
            if (!known.contains(attribute.getName())) {
                throw new ParsedNodeException(
                        NAME + " has no attribute " + UserText.quote(attribute.getName()) + ". It has " + known + ".");
            }
            if (attribute.getName().equals("accept") && attribute.getValue() instanceof Collection<?> findings) {
                accept = findings.stream().map(String::valueOf).collect(Collectors.joining(";"));
            }
        }
    }

    @Override
    public ValidationErrors validate(Database database) {
        ValidationErrors errors = new ValidationErrors(this);
        try {
            reverted();
            maxRows();
            connection(database);
            options();
        } catch (ConfigurationException e) {
            errors.addError(e.getMessage());
        }
        return errors;
    }

    @Override
    public CheckSum generateCheckSum() {
        return CheckSum.compute(NAME + ":" + new Declaration(tables(), null, null, null).checksum());
    }

    @Override
    public SqlStatement[] generateStatements(Database database) {
        List<TableRequest> tables = tables();
        return statements(
                database,
                engine -> engine.plan(tables),
                engine ->
                        engine.with(engine.options().withMaxRows(maxRows())).migrate(tables, new LiquibaseProgress()));
    }

    @Override
    public SqlStatement[] generateRollbackStatements(Database database) throws RollbackImpossibleException {
        try {
            if (writesScript(database) && database.getRanChangeSet(getChangeSet()) == null) {
                throw new RollbackImpossibleException("The SQL that reverts " + path
                        + " is made from the migrated tables, so it cannot be written beforehand. Use rollback-sql"
                        + " once the change has run.");
            }
        } catch (DatabaseException | DatabaseHistoryException e) {
            throw new RollbackImpossibleException(e);
        }
        List<TableRequest> tables = reverted();
        return statements(
                database,
                engine -> engine.reverting().plan(tables),
                engine -> engine.reverting().migrate(tables, new LiquibaseProgress()));
    }

    @Override
    public boolean supportsRollback(Database database) {
        return true;
    }

    @Override
    public boolean generateStatementsVolatile(Database database) {
        return true;
    }

    @Override
    public String getConfirmationMessage() {
        return "The tables of " + path + " are migrated";
    }

    @SuppressWarnings("try") // the search path is only held
    private SqlStatement[] statements(
            Database database, Function<MigrationEngine, Plan> plan, Consumer<MigrationEngine> run) {
        if (!Scope.getCurrentScope().get(SHOULD_EXECUTE, true)) {
            // Liquibase asks once more only for its log, and a plan reads every row.
            return SqlStatement.EMPTY_SQL_STATEMENT;
        }
        Connection connection = connection(database);
        MigrationEngine engine = new MigrationEngine(connection, options());
        if (!writesScript(database)) {
            boolean alone = getChangeSet().getChanges().size() == 1;
            return new SqlStatement[] {
                new RunStatement(getDescription(), database, connection, alone, () -> run.accept(engine))
            };
        }
        try (DefaultSchema unusedPath = new DefaultSchema(connection, database)) {
            return new SqlStatement[] {
                new RawParameterizedSqlStatement(plan.apply(engine).sql())
            };
        } catch (SQLException e) {
            throw new UnexpectedLiquibaseException(e);
        }
    }

    private RunOptions options() {
        return RunOptions.DEFAULT
                .with(new ChangelogSettings(getChangeSet()).keySpace())
                .with(Flag.AT_STARTUP, true)
                .withSubscribersReady(flag("subscribersReady", subscribersReady))
                .accepting(Stream.ofNullable(accept)
                        .flatMap(Pattern.compile(";")::splitAsStream)
                        .filter(finding -> !finding.isBlank())
                        .toList())
                .with(Flag.DROP_PUBLIC_IDS, flag("dropPublicIds", dropPublicIds))
                .with(pace());
    }

    private ChosenPace pace() {
        ChosenPace pace = ChosenPace.NONE;
        if (patience != null) {
            pace = pace.withPatience(UserText.duration("patience", patience));
        }
        return lockTimeout == null ? pace : pace.withLockTimeout(UserText.duration("lockTimeout", lockTimeout));
    }

    /** The attribute overrules the spec file, whose choice was made for the way there. The record knows the rest. */
    private List<TableRequest> reverted() {
        if (rollbackOrphans == null) {
            return tables();
        }
        boolean keep =
                UserText.choice("rollbackOrphans", rollbackOrphans, RollbackOrphans.class) == RollbackOrphans.KEEP;
        return tables().stream()
                .map(table -> TableRequest.of(table.table()).with(keep ? Option.KEEP_ORPHANS : Option.NULL_ORPHANS, ""))
                .toList();
    }

    private long maxRows() {
        return maxRows == null ? 5_000_000 : UserText.number("maxRows", maxRows);
    }

    private List<TableRequest> tables() {
        if (path == null) {
            throw new ConfigurationException(NAME + " has no path. Give that of the spec file.");
        }
        ResourceAccessor resources = Scope.getCurrentScope().getResourceAccessor();
        try {
            Resource spec = flag("relativeToChangelogFile", relativeToChangelogFile)
                    ? resources
                            .get(getChangeSet().getChangeLog().getPhysicalFilePath())
                            .resolveSibling(path)
                    : resources.get(path);
            if (!spec.exists()) {
                throw new ConfigurationException("The spec file " + path + " was not found. Give its path from"
                        + " Liquibase's search path, or from the changelog with relativeToChangelogFile.");
            }
            try (InputStream in = spec.openInputStream()) {
                return SpecFiles.fromStream(path, in);
            }
        } catch (IOException e) {
            throw new ConfigurationException("The spec file " + path + " cannot be read: " + e.getMessage(), e);
        }
    }

    private static Connection connection(Database database) {
        if (!(database instanceof PostgresDatabase)) {
            throw new ConfigurationException(NAME + " runs only on PostgreSQL, and this is " + database.getDisplayName()
                    + ". Give its changeset dbms=\"postgresql\", or test on PostgreSQL.");
        }
        if (!(database.getConnection() instanceof JdbcConnection connection)) {
            throw new ConfigurationException(
                    NAME + " plans from the live tables, so it cannot run offline. Give a JDBC URL.");
        }
        return requireNonNull(connection.getUnderlyingConnection());
    }

    private static boolean writesScript(Database database) {
        return !Scope.getCurrentScope()
                .getSingleton(ExecutorService.class)
                .getExecutor("jdbc", database)
                .updatesDatabase();
    }

    private static boolean flag(String attribute, @Nullable String value) {
        return value != null && UserText.flag(attribute, value);
    }
}
