package io.firnid.samples.orders.store;

import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface ShortLinkRepository extends JpaRepository<ShortLink, String> {
    Optional<ShortLink> findFirstByOrderIdOrderByCode(long orderId);
}
