package com.example.shop;

import io.firnid.PublicId;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface Orders extends JpaRepository<Order, Long> {
    Optional<Order> findByPublicId(PublicId publicId);
}
