package io.firnid.migrations.internal.spec;

import java.util.List;

/**
 * One of many schemas that get the same work. Its snapshots leave out the others, unless the catalog ties them to it.
 *
 * @param shared the schemas that are no tenants
 * @param sharesKeys whether any tenant has, or once had, a sequence or a declared reference in common with another schema. New
 *     keys must then avoid those of tables that the catalog no longer ties to it
 */
public record Tenant(String schema, List<String> shared, boolean sharesKeys) {}
