/** Machine IDs leased from etcd, through jetcd. */
@NullMarked
package io.firnid.etcd;

import org.jspecify.annotations.NullMarked;
