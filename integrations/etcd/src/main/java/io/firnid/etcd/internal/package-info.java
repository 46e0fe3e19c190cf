/** The etcd lease store. Not for applications: it may change in any release. */
@NullMarked
package io.firnid.etcd.internal;

import org.jspecify.annotations.NullMarked;
