/** Machine IDs leased from ZooKeeper, through Apache Curator. */
@NullMarked
package io.firnid.zookeeper;

import org.jspecify.annotations.NullMarked;
