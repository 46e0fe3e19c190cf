/** What MyBatis needs to read and write public IDs. */
@NullMarked
package io.firnid.mybatis;

import org.jspecify.annotations.NullMarked;
