/** The ZooKeeper lease store. Not for applications: it may change in any release. */
@NullMarked
package io.firnid.zookeeper.internal;

import org.jspecify.annotations.NullMarked;
