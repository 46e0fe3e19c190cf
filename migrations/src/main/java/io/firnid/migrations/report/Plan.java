package io.firnid.migrations.report;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a migration or a revert would do, or did. Immutable. Only Firnid implements it. */
public interface Plan {
    /** The tables that are rewritten, named ones first. */
    List<TableChange> tables();

    /** The columns that follow a key. */
    List<ReferenceChange> references();

    /** The tables and views that nobody else can read or write during the run. */
    List<String> locks();

    /** An estimate of the disk needed until the commit, write-ahead log aside. */
    long extraDiskBytes();

    /** An estimate of the write-ahead log that the run writes. */
    long walBytes();

    /**
     * An estimate of the run's time if nothing holds it up, from a trial on a sample of the rows. It is empty for a plan that was
     * run, and if the session may not read the rows or make temporary tables.
     */
    Optional<Duration> estimatedTime();

    /** Whether it swaps the names of tables that were prepared, instead of rewriting them. */
    boolean cutover();

    /** All that planning found, as values. None of it stops the run. */
    List<Finding> findings();

    /** What the operator should look at. None of it stops the run. */
    List<String> warnings();

    /** The SQL, in order; none if the work is already done. */
    List<Step> steps();

    /** Whether the database is already as asked. */
    boolean nothingToDo();

    /**
     * The plan as a script of one transaction, which checks the data and verifies its result when it runs. The steps of
     * an online plan or a preparation cannot run in that way, so their script is for reading and refuses to run.
     */
    String sql();

    /** A table that is rewritten. */
    interface TableChange {
        /** The table's name. */
        String table();

        /** Its rows: counted, or estimated for a very large table. */
        long rows();

        /** Its size with indexes and partitions. */
        long bytes();

        /** What happens to its columns, in words. */
        List<String> changes();
    }

    /** A column that holds the keys of a parent table. */
    interface ReferenceChange {
        /** The referencing table. */
        String table();

        /** The referencing column. */
        String column();

        /** The table whose keys it holds. */
        String parent();

        /** Whether the user declared it, for want of a foreign key. */
        boolean declared();
    }
}
