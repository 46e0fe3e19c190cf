package io.firnid.migrations.internal.spec;

/** A column that holds a table's keys only in the rows whose type column has one value. */
public record PolymorphicColumn(ColumnName column, String typeColumn, String value) {}
