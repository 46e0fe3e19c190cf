package io.firnid.migrations.internal.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known only of the tables that a request reaches. Rights are those of the current role.
 *
 * @param owned whether the role owns it, or is a member of its owner
 * @param mayCreate whether the role may create objects in its schema
 * @param replicaIdentity {@code pg_class.relreplident}
 * @param partitionedByExpression whether its own partition key is more than plain columns
 * @param rowTypeUsers the columns of tables that have its row type
 * @param updateRules the rules that rewrite its updates, each after its {@code ev_enabled} letter
 * @param primaryKeyUsers the views that rely on its primary key in a GROUP BY
 * @param mayActAsOwner whether the role may give an object to the table's owner
 * @param labelled whether it or a column has a security label
 * @param empty whether it has no pages, as a table has that never held a row
 * @param bytes its own size with its indexes
 */
public record TableFacts(
        long table,
        String owner,
        boolean owned,
        boolean mayCreate,
        boolean ownerMayCreate,
        boolean seesAllRows,
        boolean rowSecurity,
        boolean forcesRowSecurity,
        boolean typed,
        boolean subscribed,
        boolean partitionedByExpression,
        @Nullable String extension,
        String replicaIdentity,
        List<String> rowTypeUsers,
        List<String> updateRules,
        List<String> primaryKeyUsers,
        long bytes,
        long estimatedRows,

        boolean mayActAsOwner,
        boolean labelled,
        boolean empty) {}
