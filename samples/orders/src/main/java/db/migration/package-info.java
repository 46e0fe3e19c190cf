/** Where Flyway looks for migrations written in Java. */
@NullMarked
package db.migration;

import org.jspecify.annotations.NullMarked;
