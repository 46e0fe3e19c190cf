/** What Hibernate finds and calls. Not API: anything here may change in any release. */
@NullMarked
package io.firnid.hibernate.internal;

import org.jspecify.annotations.NullMarked;
